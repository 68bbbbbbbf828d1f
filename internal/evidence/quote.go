package evidence

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

// margin starts every line that comes from the transcript. There is no closing
// mark to imitate: a line without the margin is always doneyet's own.
const margin = "| "

// defuser breaks what a model or its server would read as structure even inside
// a line: other line breaks, the turn marks of chat templates, and the host's own tag.
var defuser = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"\u2028", "\n", "\u2029", "\n",
		"<|", "<¦", "<｜", "<¦", "</s>", "<¦/s>", "[INST]", "[¦INST]", "[/INST]", "[¦/INST]",
		"<start_of_turn>", "<¦start_of_turn>", "<end_of_turn>", "<¦end_of_turn>",
		"<host_session_", "<¦host_session_", "</host_session_", "<¦/host_session_",
	)
})

// Clean returns transcript text as a model is shown it, before any cut.
func Clean(s string) string {
	return defuser().Replace(redact.Secrets(strings.TrimSpace(withoutBrokenWords(text.Printable(s)))))
}

// withoutBrokenWords widens each cut that a reader made to the nearest spaces,
// since the two halves of a key would not be recognised.
func withoutBrokenWords(s string) string {
	const longestKey = 512
	inKey := func(r rune) bool { return r > ' ' && r < utf8.RuneSelf }
	parts := strings.Split(s, rawjson.Gap)
	for i := 1; i < len(parts); i++ {
		before, after := parts[i-1], parts[i]
		parts[i-1] = before[:max(len(before)-longestKey, len(strings.TrimRightFunc(before, inKey)))]
		parts[i] = after[min(longestKey, len(after)-len(strings.TrimLeftFunc(after, inKey))):]
	}
	return strings.Join(parts, rawjson.Gap)
}

// Size is the length of cleaned text as a JSON string, less the quotation marks.
func Size(s string) int {
	n := len(s)
	for _, escaped := range []string{"\n", "\t", `"`, `\`} {
		n += strings.Count(s, escaped)
	}
	return n
}

// Quote cleans s and sets it behind the margin, in at most limit bytes of Size.
func Quote(s string, limit int) string { return quote(Clean(s), limit) }

// minQuote is the least limit that leaves room for words beside the mark of a cut.
const minQuote = 96

// quote sets clean text behind the margin, leaving out its middle to fit limit.
func quote(s string, limit int) string {
	if s == "" {
		return ""
	}
	if len(s) <= limit {
		if whole := behindMargin(s); Size(whole) <= limit {
			return whole
		}
	}
	const marks = len("[1234567890 bytes left out]\\n") + 2*len(margin+"\\n")
	half := (max(limit, minQuote) - marks) / 2
	head, tail := 0, len(s)
	for used := 0; head < tail && used+quotedSize(s[head]) <= half; head++ {
		used += quotedSize(s[head])
	}
	for used := 0; tail > head && used+quotedSize(s[tail-1]) <= half; tail-- {
		used += quotedSize(s[tail-1])
	}
	if head == tail {
		return behindMargin(s)
	}
	for head > 0 && !utf8.RuneStart(s[head]) {
		head--
	}
	for tail < len(s) && !utf8.RuneStart(s[tail]) {
		tail++
	}
	return behindMargin(s[:head]) + fmt.Sprintf("[%d bytes left out]\n", tail-head) + behindMargin(s[tail:])
}

func behindMargin(s string) string {
	return margin + strings.ReplaceAll(s, "\n", "\n"+margin) + "\n"
}

func quotedSize(c byte) int {
	switch c {
	case '\n':
		return 2 + len(margin)
	case '\t', '"', '\\':
		return 2
	}
	return 1
}

// word reduces a name from the transcript to something that can stand in one of
// doneyet's own lines.
func word(name string) string {
	const longest = 48
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '_' || r == '-' || r == '.' {
			return r
		}
		return -1
	}, redact.Secrets(name))
	return name[:min(len(name), longest)]
}
