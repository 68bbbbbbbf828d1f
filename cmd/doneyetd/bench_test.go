package main

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/server/apitest"
)

// BenchmarkLoopback loads a doneyetd process, with its default settings and
// logging, from this one. Half of the 20 KB requests end in a false claim.
func BenchmarkLoopback(b *testing.B) {
	b.Run("NoSession", func(b *testing.B) { load(b, false) })
	b.Run("Session", func(b *testing.B) { load(b, true) })
}

func load(b *testing.B, sessions bool, args ...string) {
	const clients, stopsPerSession = 8, 4
	bodies := []string{apitest.Typical(20<<10, true), apitest.Typical(20<<10, false)}
	d := launch(b, b.TempDir(), args...)
	c := d.client(b)
	if done, unfinished := c.Judge("", bodies[0]), c.Judge("", bodies[1]); done.Status != "done" || unfinished.Status != "unfinished" {
		b.Fatalf("the requests are judged as\n%s%s", done.Body, unfinished.Body)
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients, WriteBufferSize: 64 << 10}}
	defer client.CloseIdleConnections()

	took := make([]time.Duration, b.N)
	var next atomic.Int64
	var wg sync.WaitGroup
	b.ResetTimer()
	for range clients {
		wg.Go(func() {
			for i := int(next.Add(1)) - 1; i < b.N; i = int(next.Add(1)) - 1 {
				request, _ := http.NewRequest(http.MethodPost, c.URL+"/v1/judge", strings.NewReader(bodies[i%2]))
				if sessions {
					request.URL.RawQuery = fmt.Sprint("session=", i/stopsPerSession)
					request.Header.Set("Idempotency-Key", fmt.Sprint(i))
				}
				start := time.Now()
				if err := send(client, request); err != nil {
					b.Error(err)
					return
				}
				took[i] = time.Since(start)
			}
		})
	}
	wg.Wait()
	b.StopTimer()
	d.kill()
	slices.Sort(took)
	b.ReportMetric(float64((d.ProcessState.UserTime()+d.ProcessState.SystemTime()).Microseconds())/float64(b.N), "server-cpu-µs/op")
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "judgements/s")
	b.ReportMetric(took[b.N/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(took[b.N*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(float64(len(bodies[0])), "request-bytes")
}

func send(client *http.Client, request *http.Request) error {
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err = io.Copy(io.Discard, response.Body); err == nil && response.StatusCode != http.StatusOK {
		return fmt.Errorf("got %s", response.Status)
	}
	return err
}
