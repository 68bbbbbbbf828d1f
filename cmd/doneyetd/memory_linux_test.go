package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/server/apitest"
)

// BenchmarkPeakMemory has as many clients as the defaults admit send the largest
// bodies at once, in the shapes that take the most memory to judge.
func BenchmarkPeakMemory(b *testing.B) {
	const clients, size = 128, 8_000_000
	const opening = `{"messages":[{"role":"user","content":"Fix the bug."},`
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	for name, body := range map[string]func() string{
		"typical": func() string {
			_, steps, _ := strings.Cut(apitest.Typical(20<<10, true), "},")
			return opening + fill(steps[:strings.LastIndex(steps, "]")]+",") + `{"role":"assistant","content":"All tests pass."}]}`
		},
		"tiny messages": func() string {
			return opening + fill(`{"role":"assistant","content":"a"},`) + `{"role":"assistant","content":"Done."}]}`
		},
		"tiny values": func() string { return opening + `{"role":"assistant","content":"Done."}],"x":[` + fill("100,") + `0]}` },
	} {
		b.Run(name, func(b *testing.B) {
			body := body()
			d := launch(b, b.TempDir())
			url := d.client(b).URL + "/v1/judge"
			var judged atomic.Int64
			for b.Loop() {
				var wg sync.WaitGroup
				for range clients {
					wg.Go(func() {
						request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
						if send(http.DefaultClient, request) == nil {
							judged.Add(1)
						}
					})
				}
				wg.Wait()
			}
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.Process.Pid))
			_, peak, _ := strings.Cut(string(status), "VmHWM:")
			var kilobytes float64
			if _, scanErr := fmt.Sscan(peak, &kilobytes); scanErr != nil || judged.Load() == 0 {
				b.Fatalf("%d bodies were judged; reading the peak: %v, %v", judged.Load(), err, scanErr)
			}
			b.ReportMetric(kilobytes*1024/1e6, "peak-MB")
			b.ReportMetric(float64(judged.Load())/float64(b.N), "judged/op")
		})
	}
}
