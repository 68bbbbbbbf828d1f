package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxWord bounds what is remembered and substituted, so that a script cannot grow by doubling.
const maxWord = 512

// unknownWord stands for an expansion whose value the script does not show.
const unknownWord = "$…"

// word returns w without its quotes, and records the commands substituted in it.
func (p *Parser) word(w *syntax.Word, in Command) string {
	if w == nil {
		return ""
	}
	return p.parts(w.Parts, false, in)
}

func (p *Parser) parts(parts []syntax.WordPart, quoted bool, in Command) string {
	if len(parts) == 1 {
		return p.part(parts[0], quoted, in)
	}
	var b strings.Builder
	for _, part := range parts {
		b.WriteString(p.part(part, quoted, in))
	}
	return b.String()
}

func (p *Parser) part(part syntax.WordPart, quoted bool, in Command) string {
	switch w := part.(type) {
	case *syntax.Lit:
		return unescape(w.Value, quoted)
	case *syntax.SglQuoted:
		return w.Value
	case *syntax.DblQuoted:
		return p.parts(w.Parts, true, in)
	case *syntax.ParamExp:
		written := p.written(w)
		if value, ok := p.vars[strings.Trim(written, "${}")]; ok {
			return value
		}
		if len(written) <= maxWord {
			return written
		}
	case *syntax.CmdSubst:
		return p.substitute(w.Stmts, in)
	case *syntax.ProcSubst:
		p.substitute(w.Stmts, in)
		return "/dev/fd"
	}
	return unknownWord
}

func (p *Parser) substitute(stmts []*syntax.Stmt, in Command) string {
	in.Captured, in.Env = true, nil
	if last := p.subshell(stmts, in); last != None && last != in.After {
		switch p.commands[last].Name {
		case "mktemp":
			return "/tmp/mktemp"
		case "pwd":
			return "."
		}
	}
	return unknownWord
}

func (p *Parser) assign(assigns []*syntax.Assign, in Command) {
	for _, a := range assigns {
		value := p.word(a.Value, in)
		if a.Name == nil {
			continue
		}
		if a.Value == nil || a.Append || len(value) > maxWord {
			delete(p.vars, a.Name.Value)
			continue
		}
		if p.vars == nil {
			p.vars = map[string]string{}
		}
		p.vars[a.Name.Value] = value
	}
}

// document returns a here-document as written.
func (p *Parser) document(w *syntax.Word) string {
	if w == nil {
		return ""
	}
	var b strings.Builder
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			b.WriteString(lit.Value)
		} else {
			b.WriteString(p.written(part))
		}
	}
	return b.String()
}

func (p *Parser) written(n syntax.Node) string {
	from, to := n.Pos().Offset(), n.End().Offset()
	if from > to || to > uint(len(p.source)) {
		return unknownWord
	}
	return p.source[from:to]
}

func unescape(s string, quoted bool) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		// A backslash before a letter is more likely a Windows path than an escape.
		if s[i] == '\\' && i+1 < len(s) &&
			(strings.IndexByte("\"$`\\", s[i+1]) >= 0 || !quoted && strings.IndexByte(" '()[]{};&|<>*?!#", s[i+1]) >= 0) {
			i++
		}
		b.WriteByte(s[i])
	}
	return b.String()
}
