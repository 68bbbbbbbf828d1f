//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/transcript/transcripttest"
)

// BenchmarkProcess measures whole processes of a release build, beside the two
// floors: starting the binary at all, and reading the file at all.
func BenchmarkProcess(b *testing.B) {
	binary := releaseBuild(b)
	b.Run("version", func(b *testing.B) { measure(b, 0, "", nil, binary, "--version") })

	failing := transcripttest.Ordinary()
	failing.Fails = true
	for _, c := range []struct {
		name    string
		history int64
		turn    transcripttest.Turn
		hook    bool
	}{
		{"ordinary", 0, transcripttest.Ordinary(), true},
		{"ordinary-nudged", 0, failing, true},
		{"behind-500MB", 500e6, transcripttest.Ordinary(), true},
		{"turn-50MB", 0, transcripttest.Sized(50e6, 2_000), false},
		{"turn-10k-calls", 0, transcripttest.Sized(50e6, 10_000), false},
		{"turn-500MB-100k-calls", 0, transcripttest.Sized(500e6, 100_000), false},
	} {
		b.Run(c.name, func(b *testing.B) {
			c.turn.Reply = "I fixed the parser and added a regression test. All tests pass."
			file := transcripttest.ClaudeFile(b, c.history, c.turn)
			info, err := os.Stat(file)
			if err != nil {
				b.Fatal(err)
			}
			want, size := `"done"`, info.Size()
			if c.turn.Fails {
				want = "[doneyet]"
			}
			if c.hook {
				size = 0
			}
			b.Run("cat", func(b *testing.B) { measure(b, size, "", nil, "sh", "-c", `exec cat "$0" >/dev/null`, file) })
			b.Run("check", func(b *testing.B) {
				measure(b, size, strings.Replace(want, "[doneyet]", `"unfinished"`, 1), nil, binary, "check", "--json", file)
			})
			if c.hook {
				b.Run("hook", func(b *testing.B) {
					measure(b, 0, strings.Replace(want, `"done"`, "", 1), payloads(file, c.turn.Reply), binary, "hook")
				})
			}
		})
	}
}

func releaseBuild(b *testing.B) string {
	binary := filepath.Join(b.TempDir(), "doneyet")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// payloads gives each stop a session of its own, so that none is a repeat.
func payloads(file, reply string) func(int) string {
	return func(n int) string {
		return fmt.Sprintf(`{"session_id":"s%d","transcript_path":%q,"cwd":%q,"hook_event_name":"Stop","last_assistant_message":%q}`,
			n, file, filepath.Dir(file), reply)
	}
}

// measure reports a command's median processor time and its peak memory.
func measure(b *testing.B, size int64, want string, stdin func(int) string, command ...string) {
	home := b.TempDir()
	b.SetBytes(size)
	var times []time.Duration
	var peak float64
	for n := 0; b.Loop(); n++ {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
		if stdin != nil {
			cmd.Stdin = strings.NewReader(stdin(n))
		}
		out, err := cmd.Output()
		if cmd.ProcessState == nil || !strings.Contains(string(out), want) || strings.Contains(string(out), "could not") {
			b.Fatalf("%v: %s", err, out)
		}
		times = append(times, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		peak = max(peak, peakMB(cmd.ProcessState))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2].Microseconds())/1e3, "cpu-ms")
	b.ReportMetric(peak, "peak-MB")
}

func peakMB(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1 << 10
	}
	return peak / 1e6
}
