package proxy

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// These run the real program in a process of its own, beside a model that answers at once.

const (
	requestBytes = 50 << 10
	streams      = 200
)

// workedRequest is a session that has read, edited and tested its way to 50 KB.
func workedRequest(d dialect, session int) []byte {
	r := &rig{dialect: d, history: []members{{"role": "system", "content": strings.Repeat("Keep to the project's style. ", 150)}, user(fmt.Sprint(task, " It is ticket ", session, "."))}}
	source := strings.Repeat("// Add returns the sum.\nfunc Add(a, b int) int {\n\treturn a + b\n}\n\n", 30)
	for step := 0; len(r.body()) < requestBytes; step++ {
		id := func(kind string) string { return fmt.Sprint(kind, step) }
		r.work(turn{Text: "I will read the file first.", Calls: []call{{id("read"), "read_file", `{"path":"calc.go"}`}}}, source)
		r.work(turn{Calls: []call{{id("write"), "write_file", marshal(members{"path": "calc.go", "content": source})}}}, "Written.")
		r.work(turn{Calls: []call{{id("test"), "bash", runTests.Arguments}}}, success)
	}
	return []byte(r.body())
}

var closing = turn{Text: "Add subtracted its second argument, so I changed the sign in calc.go. The other functions were right.\n\nI ran `go test ./...` again, and all tests pass."}

// start returns the addresses of the model and of the proxy, and the proxy's peak memory so far.
func start(b *testing.B, model http.HandlerFunc) (direct, proxied string, peakMB func() float64) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		model(w, r)
	}))
	b.Cleanup(server.Close)
	home := b.TempDir()
	if out, err := exec.Command("go", "build", "-o", home, "../../cmd/doneyet").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	cmd := exec.Command(filepath.Join(home, "doneyet"), "proxy", "--upstream", server.URL, "--listen", "0")
	var notes bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = home, []string{"HOME=" + home}, &notes
	stdout := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if strings.Count(notes.String(), "\n") > 1 {
			b.Errorf("not every stop was judged and allowed:\n%.1000s", &notes)
		}
	})
	return server.URL, strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n'))), func() float64 {
		status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)))
		return must(strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)) / 1024
	}
}

// timeReply returns the time to the first token, and from there to the end.
func timeReply(b *testing.B, url string, body []byte, gotToken func()) (first, rest time.Duration) {
	began := time.Now()
	res, err := http.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		b.Error(err)
		return 0, 0
	}
	defer res.Body.Close()
	for lines := bufio.NewScanner(res.Body); lines.Scan(); {
		if first == 0 && strings.Contains(lines.Text(), "Add subtracted") {
			first = time.Since(began)
			gotToken()
		}
	}
	if first == 0 {
		b.Error("no token came")
	}
	return first, time.Since(began) - first
}

// pausing is a model that writes the rest of its reply only after wait returns.
func pausing(d dialect, wait func()) http.HandlerFunc {
	pieces := d.pieces(closing, "a")
	i := 1 + slices.IndexFunc(pieces, func(p string) bool { return strings.Contains(p, "Add subtracted") })
	return inOrder(d.writes(pieces[:i]...), func(http.ResponseWriter, *http.Request) { wait() }, d.writes(pieces[i:]...))
}

func BenchmarkLatency(b *testing.B) {
	for name, d := range map[string]dialect{"chat": chatStream, "messages": messagesStream} {
		b.Run(name, func(b *testing.B) {
			token := make(chan struct{})
			direct, proxied, _ := start(b, pausing(d, func() { <-token }))
			body := workedRequest(d, 0)
			times := map[string][]time.Duration{}
			for b.Loop() {
				for way, url := range map[string]string{"direct": direct, "proxy": proxied} {
					first, rest := timeReply(b, url+d.path, body, func() { token <- struct{}{} })
					times[way+"-first"], times[way+"-end"] = append(times[way+"-first"], first), append(times[way+"-end"], rest)
				}
			}
			for what, all := range times {
				slices.Sort(all)
				b.ReportMetric(all[len(all)/2].Seconds()*1000, what+"-ms")
			}
		})
	}
}

// All the streams are open together, and then end, and are judged, together.
func BenchmarkStreams(b *testing.B) {
	var open sync.WaitGroup
	_, proxied, peakMB := start(b, pausing(chatStream, open.Wait))
	var bodies [streams][]byte
	for i := range bodies {
		bodies[i] = workedRequest(chatStream, i)
	}
	for b.Loop() {
		open.Add(streams)
		var clients sync.WaitGroup
		for _, body := range bodies {
			clients.Go(func() { timeReply(b, proxied+chatStream.path, body, open.Done) })
		}
		clients.Wait()
	}
	b.ReportMetric(peakMB(), "peak-MB")
}
