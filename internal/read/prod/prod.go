// Package prod recognises a user's message that only pushes an agent to go on
// or to finish, such as "continue" or "why did you stop?".
package prod

import (
	"embed"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/read/phrase"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// A longer message says something of its own.
const maxBytes = 160

//go:embed patterns
var patterns embed.FS

var book = sync.OnceValue(func() *phrase.Book { return phrase.Open(patterns, "patterns") })

// Is reports whether message is a prod. It is too short to tell its language,
// so all languages share one file of patterns.
func Is(message string) bool {
	if len(message) > maxBytes {
		return false
	}
	return book().Language("all").Rule("prod").Match(prose.Tokenize(message))
}
