package evidence

import (
	"cmp"
	"strings"
)

// A passage is a heading of doneyet's over text from the transcript. It starts
// out hidden, and grows as it is granted room.
type passage struct {
	heading string
	// body and detail are clean. A tool call's body is what was asked of the
	// tool, and its detail what came of that.
	body, detail string
	detailLabel  string
	// keyLine is the line of a check's output that shows its result. A cut might
	// take it, and a pipe can make a failing check exit as a success.
	keyLine string
	// structured marks a plan, list or request, which is thinned evenly where another text would lose its middle.
	structured bool

	granted share
	shown   string
}

// A share is how many bytes a passage's two texts may take.
type share struct{ body, detail int }

func (p *passage) quote(text string, limit int) string {
	if p.structured {
		text = outline(text, limit)
	}
	return quote(text, limit)
}

func (p *passage) render(s share) string {
	out := p.heading + "\n" + p.quote(p.body, s.body)
	if p.detail == "" {
		return out
	}
	if s.detail == 0 {
		out += p.detailLabel + " left out\n"
	} else {
		out += p.detailLabel + ":\n" + p.quote(p.detail, s.detail)
	}
	// A key line has its spaces squeezed.
	if p.keyLine != "" && !strings.Contains(strings.Join(strings.Fields(out), " "), p.keyLine) {
		out += "its deciding line:\n" + quote(p.keyLine, 200)
	}
	return out
}

// A purse is the bytes that are still free.
type purse int

// grant lets p grow toward want as far as the purse allows, at the cost of its
// detail first. A passage never shrinks.
func (free *purse) grant(p *passage, want share) {
	has := Size(p.shown)
	room := int(*free) + has
	least := share{cmp.Or(p.granted.body, minQuote), p.granted.detail}
	want.body = max(least.body, min(want.body, room))
	want.detail = max(least.detail, min(want.detail, room))
	for want != p.granted {
		if want.detail < minQuote {
			want.detail = 0
		}
		shown := p.render(want)
		over := Size(shown) - room
		switch {
		case over <= 0:
			p.granted, p.shown = want, shown
			*free -= purse(Size(shown) - has)
			return
		case want.detail > least.detail:
			want.detail = max(least.detail, Size(p.quote(p.detail, want.detail))-over)
		case want.body > least.body:
			want.body = max(least.body, Size(p.quote(p.body, want.body))-over)
		default:
			return
		}
	}
}
