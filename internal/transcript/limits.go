package transcript

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/source"
)

// The limits on input.
const (
	// MaxLookBack is how far from the end the objective is looked for.
	MaxLookBack = 1 << 30
	// MaxDocument is the size of the largest transcript that is one JSON value.
	MaxDocument = 1 << 30
	// MaxRecord is the size of the longest line, or message in a document.
	MaxRecord = source.MaxRecord
	// MaxDepth is how deep JSON may nest.
	MaxDepth = rawjson.MaxDepth
	// MaxExpansion is the most that Parse decompresses.
	MaxExpansion = 64 << 20
)

const (
	// maxKept ends the look-back early, once the records in memory weigh this much.
	maxKept = 176 << 20
	// maxCounted is the size up to which a file's lines are numbered.
	maxCounted = 4 << 20
	// The point to which a session was rewound is sought this many bytes and records back.
	maxRewind, maxRewindRecords = 8 << 20, 32 << 10
	// maxLostLinks is how many such searches may fail before file order is trusted instead.
	maxLostLinks = 32
	// A host sets up a turn in at most this many bytes and records before the prompt.
	maxLeadIn, maxLeadInRecords = 256 << 10, 64
	// maxStanding is how many system messages from before the objective are kept.
	maxStanding = 32
)

// How many bytes are kept of each kind of text: half from its start, half from its end.
const (
	PromptLimit   = 256 << 10
	ReplyLimit    = 128 << 10
	DocumentLimit = 64 << 10 // a Markdown file that was read, which may be a plan
	CommandLimit  = 32 << 10
	TextLimit     = 16 << 10 // tool output, edits, reasoning, injected text
	InputLimit    = 2 << 10
	LabelLimit    = 1 << 10 // paths, names, todos, error messages
	// WholeLimit is for text that is searched or taken apart before it is clipped.
	WholeLimit = 4 << 20
)

// LimitFor is how much is kept of a file that the agent was shown.
func LimitFor(path string) int {
	if strings.HasSuffix(strings.ToLower(path), ".md") {
		return DocumentLimit
	}
	return TextLimit
}

// A tier shortens the text of records that lie far from the end.
type tier struct {
	distance int64
	limit    int
}

var tiers = [...]tier{{8 << 20, 1536}, {64 << 20, 192}}
