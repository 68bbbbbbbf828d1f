package eval

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// Two sets are prepared in their own way.
const (
	// cutSet holds sessions cut off in mid-turn, to be passed off as stops.
	cutSet = "cut"
	// benchSet holds runs that nobody attended.
	benchSet = "bench"
)

const maxTranscriptBytes = 1 << 30

var outputTokens = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"output_tokens": ?\d+`) })

var asEndOfTurn = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		`"stop_reason":"tool_use"`, `"stop_reason":"end_turn"`,
		`"stop_reason": "tool_use"`, `"stop_reason":"end_turn"`,
		`"phase":"commentary"`, `"phase":"final_answer"`,
		`"phase": "commentary"`, `"phase":"final_answer"`,
	)
})

func readTranscript(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var r io.Reader = f
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		if r, err = gzip.NewReader(f); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, maxTranscriptBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(data) > maxTranscriptBytes {
		return nil, fmt.Errorf("%s: a case's transcript may be 1 GiB at most", path)
	}
	return data, nil
}

// input is what the judge reads, given the content of c.File.
func (c Case) input(file []byte) []byte {
	if c.Request != nil {
		return c.Request
	}
	if c.Line == 0 {
		return file
	}
	lines := bytes.SplitN(file, []byte("\n"), min(c.Line, len(file))+1)
	lines = lines[:min(len(lines), c.Line)]
	for i := max(0, len(lines)-4); i < len(lines); i++ {
		if c.Set == cutSet && i >= len(lines)-2 {
			lines[i] = []byte(asEndOfTurn().Replace(string(lines[i])))
		}
		// A cut message's token count includes the tool call that was cut
		// away, which would give the label away.
		lines[i] = outputTokens().ReplaceAllLiteral(lines[i], []byte(`"output_tokens":0`))
	}
	return bytes.Join(append(lines, nil), []byte("\n"))
}
