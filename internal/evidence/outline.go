package evidence

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/text"
)

// outline thins Markdown to fit limit, so that a long plan keeps every item. It
// drops blocks of code, then shortens lines, and last drops running text. What
// is no list comes back whole, to lose its middle instead.
func outline(markdown string, limit int) string {
	const leastItems = 4
	if len(markdown) <= limit && Size(behindMargin(markdown)) <= limit {
		return markdown
	}
	lines, items := proseLines(markdown)
	if items < leastItems {
		return markdown
	}
	thinned := markdown
	for _, keep := range [...]struct{ item, other int }{{400, 400}, {200, 160}, {160, 80}, {120, 0}, {80, 0}, {50, 0}} {
		var b strings.Builder
		for i, line := range lines {
			room := keep.other
			if isItem(line) || i == 0 || i == len(lines)-1 {
				room = keep.item
			}
			if room > 0 {
				b.WriteString(text.Head(line, room) + "\n")
			}
		}
		if thinned = b.String() + "[shortened: code and some text are left out]"; Size(behindMargin(thinned)) <= limit {
			break
		}
	}
	return thinned
}

// proseLines leaves out blank lines and long blocks of code. A short one may be the command that a plan wants run.
func proseLines(markdown string) (lines []string, items int) {
	const shortBlock = 3
	var block []string
	fenced := false
	for line := range strings.Lines(markdown) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "```"):
			if fenced && len(block) <= shortBlock {
				lines = append(lines, block...)
			}
			fenced, block = !fenced, nil
		case line == "":
		case fenced:
			block = append(block, "$ "+line)
		default:
			if lines = append(lines, line); isItem(line) {
				items++
			}
		}
	}
	return append(lines, block...), items
}

// isItem allows for the line numbers that a file's reading puts in front.
func isItem(line string) bool {
	rest := strings.TrimLeft(line, "0123456789")
	numbered := rest != line && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, ")"))
	rest = strings.TrimLeft(rest, "→\t ")
	return numbered || rest != "" && strings.ContainsRune("#-*+$", rune(rest[0]))
}
