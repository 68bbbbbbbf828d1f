package proxy

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// unmarked is the request's body without the lines that show the user a nudge.
// A model that finds them among its own words writes more of them, and obeys those.
func (r request) unmarked() (body []byte, changed bool) {
	mark := []byte(transcript.SentBack)
	if !bytes.Contains(r.messages.Raw(), mark) {
		return r.body, false
	}
	copied := 0
	for message := range r.messages.Elements() {
		if !message.Get("role").Is("assistant") {
			continue
		}
		content := message.Get("content")
		for _, part := range append(slices.Collect(content.Elements()), content) {
			words := part.Get("text").Or(part)
			if !words.IsString() || !bytes.Contains(words.Raw(), mark) {
				continue
			}
			start := r.offsetOf(words)
			body = append(append(body, r.body[copied:start]...), encode(withoutMarks(textOf(words)))...)
			copied = start + len(words.Raw())
		}
	}
	return append(body, r.body[copied:]...), copied > 0
}

// withoutMarks never returns empty text, which providers refuse.
func withoutMarks(reply string) string {
	var kept []string
	for said := range transcript.Unmarked(reply) {
		if said = strings.Trim(said, "\n"); strings.TrimSpace(said) != "" {
			kept = append(kept, said)
		}
	}
	return cmp.Or(strings.Join(kept, "\n\n"), "Continuing.")
}
