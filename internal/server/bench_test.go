package server

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/server/apitest"
)

// BenchmarkJudge leaves out the network, for profiling. cmd/doneyetd measures the whole.
func BenchmarkJudge(b *testing.B) {
	handler := New(config(b, func(c *Config) { c.Log = slog.New(slog.NewJSONHandler(io.Discard, nil)) }))
	bodies := []string{apitest.Typical(20<<10, true), apitest.Typical(20<<10, false)}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		request, _ := http.NewRequest(http.MethodPost, fmt.Sprint("http://localhost/v1/judge?session=", i/4), strings.NewReader(bodies[i%2]))
		request.Header.Set("Idempotency-Key", fmt.Sprint(i))
		w := httptest.NewRecorder()
		if handler.ServeHTTP(w, request); w.Code != http.StatusOK {
			b.Fatal(w.Body)
		}
	}
}
