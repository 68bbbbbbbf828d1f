package ledger

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
	"github.com/doneyet-dev/doneyet/internal/read/request"
)

// A list is the top-level entries of a message.
type list struct {
	entries []string
	// alone means that they form one plain list, and nothing else could hold entries.
	alone bool
}

// listIn takes a message's numbered items, or else its bullets, or else the rows of its table.
func listIn(message string, c *request.Count) list {
	var numbered, bullets, rows []prose.Sentence
	headings, fences := 0, 0
	for _, s := range prose.Split(message) {
		switch {
		case s.Block == prose.Heading:
			headings++
		case s.Block == prose.Fence:
			fences++
		case s.Block == prose.Row:
			rows = append(rows, s)
		case s.Block != prose.Item || !s.First || s.Indent > 1:
		case isNumbered(s):
			numbered = append(numbered, s)
		default:
			bullets = append(bullets, s)
		}
	}
	items, others := numbered, fences+len(rows)+max(0, headings-1)
	if len(items) == 0 {
		items = bullets
	}
	// A table with as many columns as things were asked for may have one in each.
	if len(items) == 0 && len(rows) > 2 && len(rows)-1 <= c.Max && strings.Count(rows[0].Text, "|") <= c.Min {
		items, others = rows[1:], others-len(rows)
	}
	l := list{alone: others == 0}
	for i, s := range items {
		l.entries = append(l.entries, s.Text)
		l.alone = l.alone && (i == 0 || follows(s, items[i-1]))
	}
	return l
}

func isNumbered(s prose.Sentence) bool {
	return s.Marker != "" && s.Marker[0] >= '0' && s.Marker[0] <= '9'
}

// follows reports whether s goes on with the list that before belongs to.
func follows(s, before prose.Sentence) bool {
	if isNumbered(s) {
		return strings.TrimRight(s.Marker, ".)、）．") != "1"
	}
	return s.Line <= before.Line+2
}
