// Package jscall finds the tool calls in a script that an agent wrote, without
// running it. It understands literals, and constants bound to literals.
package jscall

import (
	"strconv"
	"strings"
)

// These bound the work on a script that is not what it seems.
const (
	maxLiterals = 256
	maxDepth    = 16
	maxSize     = 1 << 20
)

// A Call is one use of tools.Name in a script.
type Call struct {
	Name string
	// Args is the first argument as JSON, with null for whatever is computed.
	Args []byte
}

// Find returns the calls in script, in the order written.
func Find(script string) []Call {
	s := &scanner{src: script, bound: map[string][]byte{}}
	var calls []Call
	for literals := 0; s.space() && literals < maxLiterals; {
		if isQuote(s.src[s.i]) {
			s.quoted(nil, false)
			continue
		}
		switch word := s.word(); word {
		case "":
			s.i++
		case "const", "let", "var":
			if name := s.word(); s.take('=') {
				s.bound[name] = s.peekLiteral()
				literals++
			}
		case "tools":
			if !s.take('.') {
				continue
			}
			if name := s.word(); s.take('(') {
				calls = append(calls, Call{Name: name, Args: s.peekLiteral()})
				literals++
			}
		}
	}
	return calls
}

type scanner struct {
	src   string
	i     int
	bound map[string][]byte
}

// space skips white space and comments, and reports whether anything follows.
func (s *scanner) space() bool {
	for s.i < len(s.src) {
		switch rest := s.src[s.i:]; {
		case rest[0] <= ' ':
			s.i++
		case strings.HasPrefix(rest, "//"):
			s.skipPast("\n")
		case strings.HasPrefix(rest, "/*"):
			s.skipPast("*/")
		default:
			return true
		}
	}
	return false
}

func (s *scanner) skipPast(end string) {
	_, rest, _ := strings.Cut(s.src[s.i:], end)
	s.i = len(s.src) - len(rest)
}

func (s *scanner) take(c byte) bool {
	if !s.space() || s.src[s.i] != c {
		return false
	}
	s.i++
	return true
}

func (s *scanner) word() string {
	s.space()
	start := s.i
	for s.i < len(s.src) && isWord(s.src[s.i]) {
		s.i++
	}
	return s.src[start:s.i]
}

func isWord(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// peekLiteral translates the next expression but stays before it, for it may hold calls.
func (s *scanner) peekLiteral() []byte {
	ahead := *s
	return ahead.expression(nil, 0)
}

func (s *scanner) expression(out []byte, depth int) []byte {
	start := len(out)
	out, ok := s.literal(out, depth)
	if s.space() && strings.IndexByte("+.?([|&*-/", s.src[s.i]) >= 0 {
		ok = false
	}
	if ok && len(out) <= maxSize {
		return out
	}
	if depth > 0 {
		s.skipExpression()
	}
	return append(out[:start], "null"...)
}

func (s *scanner) literal(out []byte, depth int) ([]byte, bool) {
	switch {
	case !s.space() || depth > maxDepth:
		return out, false
	case isQuote(s.src[s.i]):
		return s.quoted(out, false)
	case strings.HasPrefix(s.src[s.i:], "String.raw`"):
		s.i += len("String.raw")
		return s.quoted(out, true)
	case s.take('['):
		return s.container(append(out, '['), depth, ']')
	case s.take('{'):
		return s.container(append(out, '{'), depth, '}')
	}
	word := s.word()
	if _, err := strconv.ParseUint(word, 10, 64); err == nil || word == "true" || word == "false" {
		return append(out, word...), true
	}
	value, ok := s.bound[word]
	return append(out, value...), ok
}

func (s *scanner) container(out []byte, depth int, closer byte) ([]byte, bool) {
	for first := true; !s.take(closer); first = false {
		if !s.space() || len(out) > maxSize {
			return out, false
		}
		if !first {
			out = append(out, ',')
		}
		if closer == '}' {
			out = s.member(out, depth+1)
		} else {
			out = s.expression(out, depth+1)
		}
		if !s.take(',') && s.space() && s.src[s.i] != closer {
			return out, false
		}
	}
	return append(out, closer), true
}

func (s *scanner) member(out []byte, depth int) []byte {
	start := s.i
	if isQuote(s.src[s.i]) {
		out, _ = s.quoted(out, false)
	} else {
		out = strconv.AppendQuote(out, s.word())
	}
	if !s.take(':') {
		s.i = start // {plan} is short for {plan: plan}
	}
	return s.expression(append(out, ':'), depth)
}

// skipExpression moves to the comma or bracket that ends the present expression.
func (s *scanner) skipExpression() {
	for depth := 0; s.space(); {
		switch c := s.src[s.i]; {
		case isQuote(c):
			s.quoted(nil, false)
			continue
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth == 0 && (c == ',' || c == ')' || c == ']' || c == '}'):
			return
		case c == ')' || c == ']' || c == '}':
			depth--
		}
		s.i++
	}
}

// quoted translates a string. It reports false for one that is unclosed or has substitutions.
func (s *scanner) quoted(out []byte, raw bool) ([]byte, bool) {
	quote, constant := s.src[s.i], true
	out = append(out, '"')
	for s.i++; s.i < len(s.src); s.i++ {
		c := s.src[s.i]
		switch {
		case c == quote:
			s.i++
			return append(out, '"'), constant
		case c == '\n' && quote != '`': // the quote was part of a regular expression
			return append(out, '"'), false
		case c == '\\' && s.i+1 < len(s.src):
			s.i++
			if c = s.src[s.i]; raw {
				out = append(out, `\\`...)
			} else if strings.IndexByte("bfnrtu", c) >= 0 {
				out = append(out, '\\')
			}
		case quote == '`' && strings.HasPrefix(s.src[s.i:], "${"):
			constant = false
		}
		switch c {
		case '"', '\\':
			out = append(out, '\\', c)
		case '\n':
			out = append(out, `\n`...)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"'), false
}
