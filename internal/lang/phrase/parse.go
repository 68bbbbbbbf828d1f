package phrase

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/lang/prose"
)

const (
	shortGap = 3
	longGap  = 40
	special  = " ()[]|@~^$#`!\\_"
)

type parser struct {
	rest     string
	language *Language
	err      error
}

// parse reads one line into its alternatives.
func parse(line string, l *Language) ([]sequence, error) {
	p := parser{rest: line, language: l}
	branches := p.alternatives()
	if p.err == nil && p.rest != "" {
		p.err = fmt.Errorf("unexpected %q", p.rest[:1])
	}
	if p.err != nil {
		return nil, p.err
	}
	return branches, nil
}

func (p *parser) take(prefix string) bool {
	rest, ok := strings.CutPrefix(p.rest, prefix)
	p.rest = rest
	return ok
}

func (p *parser) takeWhile(chars string) string {
	rest := strings.TrimLeft(p.rest, chars)
	taken := p.rest[:len(p.rest)-len(rest)]
	p.rest = rest
	return taken
}

func (p *parser) alternatives() []sequence {
	var branches []sequence
	for {
		var seq sequence
		for p.takeWhile(" "); p.rest != "" && strings.IndexByte("|)]", p.rest[0]) < 0; p.takeWhile(" ") {
			seq = p.element(seq)
		}
		if len(seq) == 0 {
			p.err = errors.New("empty alternative")
		}
		branches = append(branches, seq)
		if !p.take("|") {
			return branches
		}
	}
}

// element appends the nodes of the next element to seq.
func (p *parser) element(seq sequence) sequence {
	if strings.IndexByte(special, p.rest[0]) < 0 {
		return p.literal(seq)
	}
	switch {
	case p.take("("):
		return append(seq, node{op: opChoice, choice: p.group(")")})
	case p.take("["):
		return append(seq, node{op: opOptional, choice: p.group("]")})
	case p.take("!") && p.rest != "":
		return append(seq, node{op: opNot, choice: &choice{branches: []sequence{p.element(nil)}}})
	case p.take("@"):
		return append(seq, p.reference())
	case p.take("~~"):
		return append(seq, node{op: opLongGap, limit: longGap})
	case p.take("~"):
		limit, err := strconv.Atoi(p.takeWhile("0123456789"))
		if err != nil {
			limit = shortGap
		}
		return append(seq, node{op: opGap, limit: uint8(min(limit, longGap))})
	case p.take("\\") && p.rest != "":
		mark := p.rest[:1]
		p.rest = p.rest[1:]
		return append(seq, word(mark))
	}
	for _, symbol := range [...]struct {
		text string
		op   op
	}{{"^^", opClauseStart}, {"^", opStart}, {"$$", opClauseEnd}, {"$", opEnd}, {"#", opNumber}, {"`", opName}, {"_", opAny}} {
		if p.take(symbol.text) {
			return append(seq, node{op: symbol.op})
		}
	}
	p.err, p.rest = errors.New("stray operator"), ""
	return seq
}

func (p *parser) group(closer string) *choice {
	c := &choice{branches: p.alternatives()}
	if len(c.branches) >= indexFrom {
		c.index = newIndex(c.branches)
	}
	if !p.take(closer) {
		p.err = fmt.Errorf("missing %q", closer)
	}
	return c
}

func (p *parser) reference() node {
	name := p.takeWhile("abcdefghijklmnopqrstuvwxyz0123456789-")
	r := p.language.Rule(name)
	if r == nil {
		p.err = fmt.Errorf("no rule %q", name)
		return node{op: opAny}
	}
	r.compile()
	return node{op: opChoice, choice: &r.patterns}
}

func (p *parser) literal(seq sequence) sequence {
	end := strings.IndexAny(p.rest, special)
	if end < 0 {
		end = len(p.rest)
	}
	text := p.rest[:end]
	p.rest = p.rest[end:]
	if stem, ok := strings.CutSuffix(text, "*"); ok {
		stem = prose.Fold(stem)
		_, key := prose.Keys(stem)
		return append(seq, node{op: opPrefix, text: stem, key: key})
	}
	if ending, ok := strings.CutPrefix(text, "*"); ok {
		return append(seq, node{op: opSuffix, text: prose.Fold(ending)})
	}
	if plainWord(text) {
		return append(seq, word(text))
	}
	for _, t := range prose.Tokenize(text) {
		seq = append(seq, word(t.Text))
	}
	return seq
}

func word(text string) node {
	key, _ := prose.Keys(text)
	return node{op: opWord, key: key}
}

func plainWord(s string) bool {
	for i := range len(s) {
		if s[i] < 'a' || s[i] > 'z' {
			return false
		}
	}
	return true
}
