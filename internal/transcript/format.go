package transcript

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

// A Value is a piece of a record's JSON. It is valid only while that record is decoded.
type Value = rawjson.Value

// A Reader reads one host's records. Whether they come as JSON lines, pretty-printed
// or as a list in a document is the engine's business.
type Reader struct {
	Name Format
	// Detect reports whether a record can only be of this format.
	Detect func(record Value) bool
	// Decode tells d what one record says. Records are decoded in any order and on
	// several goroutines, so whatever depends on earlier ones goes into Decoder.Then.
	Decode func(d *Decoder, record Value)
	// Header, if set, decodes the members of a document other than its list.
	Header func(d *Decoder, root Value) error
	// Parent, if set, finds the file of the session that the one at path was forked from, or returns "".
	Parent func(path, session string) string

	// vet, if set, refuses a record in a document. It is for formats that callers
	// write themselves, where a record that can't be read is their mistake.
	vet func(record Value) error
	// Steers means that a prompt straight after a tool's result was typed in mid-turn.
	Steers bool
	// oneTask means that the file is a single run, to be read whole.
	oneTask bool
	// anyHarness means that any framework may have written it, with its own text in the user's role.
	anyHarness bool
	// NoResults becomes Conversation.NoResults.
	NoResults bool
}

// readers are tried in order. The first to detect a record reads the whole file.
type readers []Reader

// readers lists the hosts' readers, and then those of the formats that belong to no host.
func (o Options) readers() readers {
	return slices.Concat(o.Hosts, []Reader{
		{Name: "atif", Detect: isATIF, Decode: decodeATIF, Header: decodeATIFHeader, oneTask: true, anyHarness: true},
		{Name: "messages", Detect: isMessage, Decode: decodeMessage, Header: decodeRequest, vet: vetMessage, anyHarness: true},
	})
}

func (all readers) of(record Value) *Reader {
	for i := range all {
		if all[i].Detect(record) {
			return &all[i]
		}
	}
	return nil
}

// isListKey reports whether a document keeps its records in the member named key.
func isListKey(key Value) bool {
	return key.Is("messages") || key.Is("steps") || key.Is("input") || key.Is("contents")
}

// isWrapperKey reports whether the member named key may hold the real document.
func isWrapperKey(key Value) bool { return key.Is("trajectory") }
