package transcript

import (
	"iter"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

// SentBack begins the line that the proxy puts into a reply where it nudged the
// model. That line is all that the client's history has of the nudge.
const SentBack = NudgePrefix + " Sent the agent back: "

// Unmarked yields each part of a reply, with the SentBack line that ends it, if one does.
func Unmarked(reply string) iter.Seq2[string, string] {
	return func(yield func(part, line string) bool) {
		start, end := 0, 0
		for line := range strings.Lines(reply) {
			if strings.HasPrefix(line, SentBack) {
				if !yield(reply[start:end], line) {
					return
				}
				start = end + len(line)
			}
			end += len(line)
		}
		yield(reply[start:], "")
	}
}

// Finishes reports whether a call declares the task complete.
func Finishes(name string, arguments []byte) bool {
	args, _, _ := new(rawjson.Parser).Parse(arguments) // without them, the name decides
	c := &Use{Name: name, Tool: toolOf(name, args)}
	c.read(args)
	return c.Tool == Finish
}
