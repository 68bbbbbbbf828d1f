package proxy

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// pastStep stands for an earlier nudge's step. The mark's own words are not
// used, since a model could be led to write a mark, and so to speak as the user.
const pastStep = "Finish what is left of the request."

// unmarked is the request's body with each joined reply taken apart again. A model
// that sees one imitates it: it writes marks, or follows every closing message with a call.
func (r request) unmarked() (body []byte, changed bool) {
	mark, copied := []byte(transcript.SentBack), 0
	for message := range r.messages.Elements() {
		content := message.Get("content")
		if !message.Get("role").Is("assistant") || !bytes.Contains(content.Raw(), mark) {
			continue
		}
		rounds := textRounds(textOf(content))
		if content.IsArray() {
			rounds = blockRounds(content)
		}
		last := len(rounds) - 1
		if last == 0 || !jsontext.Value(content.Raw()).IsValid(lenient()) {
			continue
		}
		body = append(body, r.body[copied:r.offsetOf(message)]...)
		for _, round := range rounds[:last] {
			pair := encode([]members{{"role": "assistant", "content": round}, {"role": "user", "content": nudge.Message(pastStep)}})
			body = append(append(body, pair[1:len(pair)-1]...), ',')
		}
		body = append(append(body, r.body[r.offsetOf(message):r.offsetOf(content)]...), encode(rounds[last])...)
		copied = r.offsetOf(content) + len(content.Raw())
	}
	if copied == 0 {
		return r.body, false
	}
	return append(body, r.body[copied:]...), true
}

// textRounds is what each round said. Only the last, which has the calls, may be empty.
func textRounds(reply string) (rounds []any) {
	for said, mark := range transcript.Unmarked(reply) {
		if said = strings.TrimSpace(said); mark != "" {
			said = cmp.Or(said, noReply)
		}
		rounds = append(rounds, said)
	}
	return rounds
}

// blockRounds is textRounds for a list of blocks. The calls stay next to their results.
func blockRounds(content value) (rounds []any) {
	var round, calls []any
	endRound := func() {
		if len(round) == 0 {
			round = append(round, members{"type": "text", "text": noReply})
		}
		rounds, round = append(rounds, round), nil
	}
	for block := range content.Elements() {
		switch words := textOf(block.Get("text")); {
		case block.Get("type").Is("tool_use"):
			calls = append(calls, jsontext.Value(block.Raw()))
		case !strings.Contains(words, transcript.SentBack):
			round = append(round, jsontext.Value(block.Raw()))
		default:
			for said, mark := range transcript.Unmarked(words) {
				if said = strings.TrimSpace(said); said != "" {
					round = append(round, members{"type": "text", "text": said})
				}
				if mark != "" {
					endRound()
				}
			}
		}
	}
	round = slices.Concat(round, calls)
	endRound()
	return rounds
}
