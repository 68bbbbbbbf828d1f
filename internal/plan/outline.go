package plan

import (
	"regexp"
	"strings"
	"sync"
)

// A block is one line of Markdown, or one fenced listing, with what stands under it.
type block struct {
	shape shape
	// depth is a heading's level, or a list item's indentation.
	depth int
	line  int
	text  string
	// number is a list item's, and language a listing's.
	number, language string
	state            State
	// starred is Kiro's mark for an optional task: "- [ ]* text".
	starred bool
	under   []*block
}

type shape uint8

const (
	paragraph shape = iota
	heading
	listItem
	tableRow
	listing
)

// Lines that serve as headings rank below real ones: "Step 2: …", and then "Files:".
const (
	stepLineDepth = 7
	captionDepth  = 8
)

const (
	maxLineBytes = 2000
	maxNesting   = 16
)

var listMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[-*+•]\s+|(\d{1,3}(?:\.\d{1,3})*)(?:[.)]\s+|[、）]\s*))`)
})

// outline nests the lines of content by their headings and indentation.
func outline(content string) *block {
	open := []*block{{shape: heading}}
	lines := strings.Split(content, "\n")
	for i := 0; i < len(lines); i++ {
		line := strings.ReplaceAll(lines[i][:min(len(lines[i]), maxLineBytes)], "\t", "    ")
		trimmed := strings.TrimSpace(line)
		b := &block{line: i + 1, text: trimmed, depth: len(line) - len(strings.TrimLeft(line, " "))}
		switch {
		case strings.Trim(trimmed, "-=*_|: ") == "":
			continue
		case strings.HasPrefix(trimmed, "<!--"):
			for i < len(lines) && !strings.Contains(lines[i], "-->") {
				i++
			}
			continue
		case strings.HasPrefix(trimmed, "```"), strings.HasPrefix(trimmed, "~~~"):
			i += b.readListing(lines[i+1:])
		default:
			b.readLine()
		}
		for len(open) > maxNesting || len(open) > 1 && !open[len(open)-1].holds(b) {
			open = open[:len(open)-1]
		}
		parent := open[len(open)-1]
		parent.under = append(parent.under, b)
		if b.shape == heading || b.shape == listItem {
			open = append(open, b)
		}
	}
	return open[0]
}

// holds reports whether next stands under b.
func (b *block) holds(next *block) bool {
	switch {
	case b.shape == listItem:
		return next.shape != heading && next.depth > b.depth
	case next.shape == heading:
		return next.depth > b.depth
	case b.depth == captionDepth && next.shape == paragraph:
		return len(b.under) == 0
	}
	return true
}

// readListing takes the lines up to the closing fence, and returns how many it used.
func (b *block) readListing(lines []string) int {
	language := strings.TrimLeft(b.text, b.text[:1])
	if strings.Contains(language, "```") {
		return 0
	}
	fence, n := strings.TrimSuffix(b.text, language), 0
	for n < len(lines) && !strings.HasPrefix(strings.TrimSpace(lines[n]), fence) {
		n++
	}
	b.shape, b.language, b.text = listing, strings.ToLower(strings.TrimSpace(language)), strings.Join(lines[:n], "\n")
	return n + 1
}

func (b *block) readLine() {
	title := strings.TrimLeft(b.text, "#")
	marker := listMarker().FindStringSubmatch(b.text)
	switch {
	case title != b.text && strings.HasPrefix(title, " "):
		b.shape, b.depth, b.text = heading, len(b.text)-len(title), strings.TrimSpace(title)
		b.readBox()
	case marker != nil:
		b.shape, b.number, b.text = listItem, marker[1], b.text[len(marker[0]):]
		b.readBox()
	case b.text[0] == '|':
		b.shape, b.text = tableRow, strings.Trim(b.text, "| ")
	case b.readBox():
		b.shape = listItem
	case b.depth > 0:
	case labelOf(b.text).spelledOut():
		b.shape, b.depth = heading, stepLineDepth
	case isCaption(b.text):
		b.shape, b.depth = heading, captionDepth
	}
}

// readBox takes a check box off the front of the text. A link, a date or a tag such as [P] is none.
func (b *block) readBox() bool {
	inside, rest, closed := strings.Cut(b.text, "]")
	inside, opened := strings.CutPrefix(inside, "[")
	if !opened || !closed || strings.HasPrefix(rest, "(") {
		return false
	}
	switch strings.TrimSpace(inside) {
	case "":
		b.state = Open
	case "x", "X", "✓", "✔":
		b.state = Done
	case "~", "-", "/", ">", "?", "!":
		b.state = Unsure
	default:
		return false
	}
	b.starred = strings.HasPrefix(rest, "* ") || strings.HasPrefix(rest, `\* `)
	if b.starred {
		rest = strings.TrimLeft(rest, `\*`)
	}
	b.text = strings.TrimSpace(rest)
	return true
}

// isCaption reports whether a line is a few words that introduce what follows.
func isCaption(line string) bool {
	bare := strings.Trim(line, "*_ ")
	bold := line == "**"+bare+"**" && !strings.Contains(bare, "**")
	return (bold || strings.HasSuffix(bare, ":") || strings.HasSuffix(bare, "：")) && len(strings.Fields(bare)) <= 6
}

// walk visits b and all that stands under it.
func (b *block) walk(visit func(*block)) {
	visit(b)
	for _, next := range b.under {
		next.walk(visit)
	}
}
