package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Literal is a simple command just as it was typed, wrappers and all.
type Literal struct {
	// Words starts with any NAME=value settings.
	Words []string
	// Filter means that it reads the output of the command before.
	Filter bool
}

// Literals returns the commands of a script that hides nothing: literal words
// joined by &&, ||, ; and |, with no redirection but 2>&1 or to /dev/null, and no
// expansion, comment or control flow. For any other script it returns nil.
func Literals(script string) []Literal {
	if strings.ContainsAny(script, "$`\\#{}~") {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	var l literals
	if err != nil || !l.list(file.Stmts) {
		return nil
	}
	return l.commands
}

type literals struct {
	words    Parser
	commands []Literal
}

func (l *literals) list(stmts []*syntax.Stmt) bool {
	for _, s := range stmts {
		if !l.statement(s, false) {
			return false
		}
	}
	return true
}

func (l *literals) statement(s *syntax.Stmt, filter bool) bool {
	if s.Background || s.Negated || s.Coprocess {
		return false
	}
	for _, r := range s.Redirs {
		joins := r.Op == syntax.DplOut && r.Word.Lit() == "1"
		discards := (r.Op == syntax.RdrOut || r.Op == syntax.RdrAll) && r.Word.Lit() == "/dev/null"
		if !joins && !discards {
			return false
		}
	}
	switch c := s.Cmd.(type) {
	case *syntax.BinaryCmd:
		return l.statement(c.X, filter) && l.statement(c.Y, c.Op == syntax.Pipe || c.Op == syntax.PipeAll)
	case *syntax.Subshell:
		return !filter && l.list(c.Stmts)
	case *syntax.TimeClause:
		return c.Stmt != nil && l.statement(c.Stmt, filter)
	case *syntax.CallExpr:
		return l.call(c, filter)
	}
	return false
}

func (l *literals) call(c *syntax.CallExpr, filter bool) bool {
	literal := true
	syntax.Walk(c, func(n syntax.Node) bool {
		switch n.(type) {
		case nil, *syntax.CallExpr, *syntax.Assign, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			literal = false
		}
		return literal
	})
	if !literal || len(c.Args) == 0 {
		return false
	}
	command := Literal{Filter: filter}
	for _, a := range c.Assigns {
		command.Words = append(command.Words, a.Name.Value+"="+l.words.word(a.Value, Command{}))
	}
	for _, w := range c.Args {
		command.Words = append(command.Words, l.words.word(w, Command{}))
	}
	l.commands = append(l.commands, command)
	return true
}
