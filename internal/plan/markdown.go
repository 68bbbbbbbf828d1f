package plan

import (
	"cmp"
	"slices"
	"strings"
)

// A form is one way to write steps. A plan's steps are those of the first form
// that it uses: the numbered points under "Step 1" are only that step's detail.
type form uint8

const (
	withStatus form = iota // a heading with "Status: pending"
	boxed
	numberedHeading
	numberedLine // a plain line that begins "Step 2"
	underSteps   // the entries under a heading such as "Changes"
	numberedItem
	bullet
	forms
)

// A place is where in the outline a block stands.
type place struct {
	topic            topic
	headings         []string
	labels           []label
	optional, manual bool
	// nested is set under a list item.
	nested bool
}

// A candidate is a block that is a step if its form is the plan's.
type candidate struct {
	*block
	at, inside place
	state      State
}

type collector struct {
	steps  [forms][]candidate
	others Plan
}

func parseMarkdown(content string) Plan {
	var c collector
	c.visitUnder(outline(content), place{})
	var p Plan
	for _, steps := range c.steps {
		for _, s := range steps {
			it := newItem(Step, s.block, s.at, s.inside)
			it.State = s.state
			p = append(p, it)
		}
		if len(p) > 0 {
			break
		}
	}
	p = append(p, c.others...)
	slices.SortStableFunc(p, func(a, b Item) int { return cmp.Compare(a.Line, b.Line) })
	return p
}

func (c *collector) visitUnder(b *block, at place) {
	for _, next := range b.under {
		inside := at.enter(next)
		c.collect(next, at, inside)
		c.visitUnder(next, inside)
	}
}

// enter returns the place of what stands under b.
func (at place) enter(b *block) place {
	if b.shape != heading && b.shape != listItem {
		return at
	}
	if l := b.label(); l.number != "" {
		at.labels = append(slices.Clip(at.labels), l)
	}
	at.nested = b.shape == listItem
	if b.state != Unmarked && at.topic == files {
		at.topic = anything
	}
	if b.shape == heading {
		at.headings = append(slices.Clip(at.headings), Plain(b.text))
	}
	if b.isTitle() || at.topic == background {
		return at
	}
	at.optional = at.optional || b.starred || isOptional(b.text) || b.shape == heading && topicOf(b.text) == extras
	at.manual = at.manual || isManual(b.text) || at.topic == checks && takesEyes(b.text)
	if b.shape == heading || isCaption(b.text) && b.state == Unmarked {
		at.topic = at.topic.narrowedTo(topicOf(b.text))
	}
	return at
}

// isTitle reports whether b names the whole plan, whose subject may be anything.
func (b *block) isTitle() bool { return b.shape == heading && b.depth == 1 && b.line <= 3 }

func (b *block) label() label {
	if l := labelOf(b.text); l.number != "" || b.number == "" {
		return l
	}
	return label{number: normalNumber(b.number), written: b.number}
}

func (c *collector) collect(b *block, at, inside place) {
	caption, _ := splitCaption(b.text)
	switch {
	case b.state != Unmarked && at.topic == checks:
		c.others = append(c.others, newItem(Check, b, at, inside))
	case b.state != Unmarked:
		c.propose(boxed, b, at, inside)
	case inside.topic == background:
	case b.shape != listing && (at.topic == files || caption == files) && leadsWithPath(b.text):
		c.others = append(c.others, newItem(File, b, at, inside))
	case b.shape == heading:
		c.collectHeading(b, at, inside)
	case at.topic == checks || caption == checks:
		it := newItem(Check, b, at, inside)
		if len(it.Commands) > 0 && len(b.under) == 0 || b.shape == listItem && !at.nested {
			c.others = append(c.others, it)
		}
	case b.shape != listItem || at.nested || at.topic == files:
	case at.topic == steps:
		c.propose(underSteps, b, at, inside)
	case b.label().number != "":
		c.propose(numberedItem, b, at, inside)
	default:
		c.propose(bullet, b, at, inside)
	}
}

func (c *collector) propose(f form, b *block, at, inside place) {
	c.steps[f] = append(c.steps[f], candidate{b, at, inside, b.state})
}

func (c *collector) collectHeading(b *block, at, inside place) {
	state := b.status()
	switch {
	case b.isNumberedHeading() && state != Unmarked:
		c.steps[withStatus] = append(c.steps[withStatus], candidate{b, at, inside, state})
	case inside.topic == checks, inside.topic == files, b.isTitle(), b.holdsNumberedHeading():
	case b.isNumberedHeading() && b.depth >= stepLineDepth:
		c.propose(numberedLine, b, at, inside)
	case b.isNumberedHeading():
		c.propose(numberedHeading, b, at, inside)
	case at.topic == steps && b.depth < captionDepth:
		c.propose(underSteps, b, at, inside)
	}
}

func (b *block) isNumberedHeading() bool { return b.shape == heading && b.label().number != "" }

func (b *block) holdsNumberedHeading() bool {
	return slices.ContainsFunc(b.under, func(next *block) bool {
		return next.isNumberedHeading() && next.depth < stepLineDepth || next.holdsNumberedHeading()
	})
}

// status reads "Phase 1 [complete]", or a line "Status: complete" under the heading.
func (b *block) status() State {
	if i := strings.LastIndexByte(b.text, '['); i > 0 {
		if state, _ := stateNamed(strings.Trim(b.text[i:], "[]")); state != Unmarked {
			return state
		}
	}
	for _, next := range b.under {
		if name, ok := strings.CutPrefix(strings.ToLower(Plain(next.text)), "status:"); ok {
			state, _ := stateNamed(name)
			return state
		}
	}
	return Unmarked
}

func newItem(role Role, b *block, at, inside place) Item {
	it := Item{
		Role: role, Text: Plain(b.text), Line: b.line, State: b.state, Headings: at.headings, labels: inside.labels,
		Optional: inside.optional || at.topic == background, Manual: inside.manual, Checkpoint: isCheckpoint(b.text),
		Conditional: isConditional(b.text), Looks: onlyLooks(b.text), Declared: at.topic == steps || b.label().spelledOut(),
	}
	var detail []string
	b.walk(func(part *block) {
		it.Commands = append(it.Commands, part.commands()...)
		it.Group = it.Group || part != b && b.state != Unmarked && part.state != Unmarked && !part.starred
		if part != b && part.shape != listing {
			detail = append(detail, Plain(part.text))
		}
	})
	if b.shape == listing {
		it.Text = strings.Join(it.Commands, "; ")
	} else {
		it.ID = b.label().written
	}
	it.Detail, it.Paths = strings.Join(detail, "\n"), targets(it.Text)
	return it
}

// Plain takes the bold out of a line, and leaves its code spans as they are.
func Plain(line string) string {
	if !strings.Contains(line, "**") {
		return strings.TrimSpace(line)
	}
	parts := strings.Split(line, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], "**", "")
	}
	return strings.TrimSpace(strings.Join(parts, "`"))
}
