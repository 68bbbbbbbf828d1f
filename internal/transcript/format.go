package transcript

import "github.com/doneyet-dev/doneyet/internal/transcript/rawjson"

// A value is a piece of a record's JSON. It is valid only while that record is decoded.
type value = rawjson.Value

// A format reads one host's records. Whether they come as JSON lines, pretty-printed
// or as a list in a document is the engine's business.
type format struct {
	name Format
	// detect reports whether a record can only be of this format.
	detect func(record value) bool
	// decode tells d what one record says. Records are decoded in any order and on
	// several goroutines, so whatever depends on earlier ones goes into decoder.then.
	decode func(d *decoder, record value)
	// header, if set, decodes the members of a document other than its list.
	header func(d *decoder, root value) error

	// vet, if set, refuses a record in a document. It is for formats that callers
	// write themselves, where a record that can't be read is their mistake.
	vet func(record value) error
	// steers means that a prompt straight after a tool's result was typed in mid-turn.
	steers bool
	// oneTask means that the file is a single run, to be read whole.
	oneTask bool
	// anyHarness means that any framework may have written it, with its own text in the user's role.
	anyHarness bool
	// noResults becomes Conversation.NoResults.
	noResults bool
}

// formats lists the readers. The first to detect a record reads the whole file.
func formats() []format {
	return []format{
		{name: "claude-code", detect: isClaude, decode: decodeClaude},
		{name: "codex", detect: isCodex, decode: decodeCodex, steers: true},
		{name: "gemini-cli", detect: isGemini, decode: decodeGemini, header: decodeGeminiHeader},
		{name: "qwen-code", detect: isQwen, decode: decodeQwen},
		{name: "copilot-cli", detect: isCopilot, decode: decodeCopilot},
		{name: "opencode", detect: isOpenCode, decode: decodeOpenCode},
		{name: "droid", detect: isDroid, decode: decodeDroid},
		{name: "pi", detect: isPi, decode: decodePi, steers: true},
		{name: "cursor", detect: isCursor, decode: decodeCursor, noResults: true},
		{name: "atif", detect: isATIF, decode: decodeATIF, header: decodeATIFHeader, oneTask: true, anyHarness: true},
		{name: "messages", detect: isMessage, decode: decodeMessage, header: decodeRequest, vet: vetMessage, anyHarness: true},
	}
}

func formatOf(record value) *format {
	all := formats()
	for i := range all {
		if all[i].detect(record) {
			return &all[i]
		}
	}
	return nil
}

// isListKey reports whether a document keeps its records in the member named key.
func isListKey(key value) bool { return key.Is("messages") || key.Is("steps") || key.Is("input") }

// isWrapperKey reports whether the member named key may hold the real document.
func isWrapperKey(key value) bool { return key.Is("trajectory") }
