package phrase

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

const (
	shortGap = 3
	longGap  = 40
)

// A parser reads the lines of one rule. It runs at every start of the program,
// so it builds on stacks and keeps what is finished in a few shared blocks.
type parser struct {
	rest     string
	language *Language
	err      error

	nodes    arena[node]
	words    arena[uint64]
	branches arena[sequence]
	choices  []choice
}

// An arena is a stack whose top can be moved to lasting storage.
type arena[T any] struct{ stack, free []T }

// keep pops everything above mark.
func (a *arena[T]) keep(mark int) []T {
	const block = 64
	n := len(a.stack) - mark
	if n > len(a.free) {
		a.free = make([]T, max(n, block))
	}
	kept := a.free[:n:n]
	copy(kept, a.stack[mark:])
	a.stack, a.free = a.stack[:mark], a.free[n:]
	return kept
}

// lines reads the patterns of source, or else its vetoes, as one choice.
func (p *parser) lines(source string, vetoes bool) (*choice, error) {
	var first error
	words, branches := len(p.words.stack), len(p.branches.stack)
	for line := range strings.Lines(source) {
		line, veto := strings.CutPrefix(strings.TrimSpace(line), "- ")
		if line == "" || veto != vetoes || strings.HasPrefix(line, "//") {
			continue
		}
		wordsBefore, branchesBefore := len(p.words.stack), len(p.branches.stack)
		p.rest, p.err = line, nil
		if p.alternatives(); p.err == nil && p.rest != "" {
			p.err = fmt.Errorf("unexpected %q", p.rest[:1])
		}
		if p.err != nil {
			p.words.stack, p.branches.stack = p.words.stack[:wordsBefore], p.branches.stack[:branchesBefore]
			first = errors.Join(first, fmt.Errorf("%q: %w", line, p.err))
		}
	}
	return p.choice(words, branches), first
}

// choice gathers the alternatives above the two marks.
func (p *parser) choice(words, branches int) *choice {
	const block = 16
	if len(p.choices) == 0 {
		p.choices = make([]choice, block)
	}
	c := &p.choices[0]
	p.choices = p.choices[1:]
	c.words, c.branches, c.particular = p.words.keep(words), p.branches.keep(branches), true
	for _, key := range c.words {
		c.filter |= filterBit(key)
	}
	for _, seq := range c.branches {
		c.particular = c.particular && slices.ContainsFunc(seq, func(n node) bool { return n.particular() })
	}
	return c
}

func (p *parser) take(c byte) bool {
	if p.rest == "" || p.rest[0] != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *parser) takeWhile(in func(byte) bool) string {
	n := 0
	for n < len(p.rest) && in(p.rest[n]) {
		n++
	}
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	return taken
}

func (p *parser) push(n node) { p.nodes.stack = append(p.nodes.stack, n) }

// alternatives pushes each alternative up to a closing bracket.
func (p *parser) alternatives() {
	for more := true; more; more = p.take('|') {
		mark := len(p.nodes.stack)
		for p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')' && p.rest[0] != ']' {
			if !p.take(' ') {
				p.element()
			}
		}
		p.alternative(mark)
	}
}

// alternative turns the nodes above mark into a word or a branch.
func (p *parser) alternative(mark int) {
	switch seq := p.nodes.stack[mark:]; {
	case len(seq) == 0:
		p.fail("empty alternative")
	case len(seq) == 1 && seq[0].op == opWord:
		p.words.stack, p.nodes.stack = append(p.words.stack, seq[0].key), p.nodes.stack[:mark]
	default:
		p.branches.stack = append(p.branches.stack, p.nodes.keep(mark))
	}
}

func (p *parser) fail(problem string) {
	if p.err == nil {
		p.err = errors.New(problem)
	}
}

// element pushes the nodes of the next element.
func (p *parser) element() {
	c := p.rest[0]
	if isLiteral(c) {
		p.literal(p.takeWhile(isLiteral))
		return
	}
	switch p.rest = p.rest[1:]; {
	case c == '(':
		p.push(node{op: opChoice, choice: p.group(')')})
	case c == '[':
		p.push(node{op: opOptional, choice: p.group(']')})
	case c == '!' && p.rest != "":
		words, branches, mark := len(p.words.stack), len(p.branches.stack), len(p.nodes.stack)
		p.element()
		p.alternative(mark)
		p.push(node{op: opNot, choice: p.choice(words, branches)})
	case c == '@':
		p.reference()
	case c == '~':
		p.gap()
	case c == '\\' && p.rest != "":
		p.word(p.rest[:1])
		p.rest = p.rest[1:]
	default:
		p.symbol(c)
	}
}

func (p *parser) symbol(c byte) {
	var n node
	switch {
	case c == '^' && p.take('^'):
		n.op = opClauseStart
	case c == '^':
		n.op = opStart
	case c == '$' && p.take('$'):
		n.op = opClauseEnd
	case c == '$':
		n.op = opEnd
	case c == '#':
		n.op = opNumber
	case c == '`':
		n.op = opName
	case c == '_':
		n.op = opAny
	default:
		p.fail("stray operator")
	}
	p.push(n)
}

func (p *parser) gap() {
	if p.take('~') {
		p.push(node{op: opLongGap, limit: longGap})
		return
	}
	limit := shortGap
	if digits := p.takeWhile(isDigit); digits != "" {
		limit, _ = strconv.Atoi(digits) // too large a number comes out as the largest
	}
	p.push(node{op: opGap, limit: uint8(min(limit, longGap))})
}

func (p *parser) group(closer byte) *choice {
	words, branches := len(p.words.stack), len(p.branches.stack)
	if p.alternatives(); !p.take(closer) {
		p.fail("missing " + string(closer))
	}
	return p.choice(words, branches)
}

func (p *parser) reference() {
	name := p.takeWhile(func(c byte) bool { return isLetter(c) || isDigit(c) || c == '-' })
	r := p.language.Rule(name)
	if r == nil {
		p.fail("no rule " + name)
		return
	}
	p.push(node{op: opChoice, choice: r.patterns.compile()})
}

func (p *parser) literal(text string) {
	if stem, ok := strings.CutSuffix(text, "*"); ok {
		p.affix(opPrefix, prose.Fold(stem))
		return
	}
	if ending, ok := strings.CutPrefix(text, "*"); ok {
		p.affix(opSuffix, prose.Fold(ending))
		return
	}
	if isWord(text) {
		p.word(text)
		return
	}
	var buffer [16]prose.Token
	for _, t := range prose.AppendTokens(buffer[:0], text) {
		p.push(node{op: opWord, key: t.Key, buckets: buckets(t.Key)})
	}
}

func (p *parser) word(text string) {
	key, _ := prose.Keys(text)
	p.push(node{op: opWord, key: key, buckets: buckets(key)})
}

func (p *parser) affix(op op, text string) {
	key, stem := prose.Keys(text)
	n := node{op: op, key: key, limit: uint8(len(text))}
	if utf8.RuneCountInString(text) >= prose.StemLength {
		n.buckets = buckets(stem)
	}
	p.push(n)
}

func isLiteral(c byte) bool {
	switch c {
	case ' ', '(', ')', '[', ']', '|', '@', '~', '^', '$', '#', '`', '!', '\\', '_':
		return false
	}
	return true
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// isWord reports whether s is plain lower-case letters, which need no tokenizing.
func isWord(s string) bool {
	for i := range len(s) {
		if !isLetter(s[i]) {
			return false
		}
	}
	return true
}
