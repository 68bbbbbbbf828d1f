package transcript_test

import (
	"bytes"
	"io"
	"os"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/transcripttest"
)

func BenchmarkParseRequest(b *testing.B) {
	data := transcripttest.Request(20 << 10)
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := transcript.Parse(b.Context(), data, lastTurn); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkReadFile(b *testing.B) {
	for _, bench := range []struct {
		name    string
		history int64
		last    transcripttest.Turn
	}{
		{"ordinary", 0, transcripttest.Ordinary()},
		{"ordinary-behind-500MB", 500e6, transcripttest.Ordinary()},
		{"turn-of-50MB", 0, transcripttest.Sized(50e6, 2000)},
		{"turn-of-10000-calls", 0, transcripttest.Sized(20e6, 10000)},
	} {
		b.Run(bench.name, func(b *testing.B) {
			path := transcripttest.ClaudeFile(b, bench.history, bench.last)
			if info, err := os.Stat(path); err == nil && bench.history == 0 {
				b.SetBytes(info.Size())
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := transcript.ReadFile(b.Context(), path, lastTurn); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkReplay(b *testing.B) {
	var data bytes.Buffer
	w := transcripttest.NewWriter(&data)
	w.History(30e6)
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(data.Len()))
	b.ReportAllocs()
	for b.Loop() {
		pipe := struct{ io.Reader }{bytes.NewReader(data.Bytes())}
		if err := transcript.Replay(b.Context(), pipe, lastTurn, func(transcript.Stop) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
