package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Past these limits a script is not parsed. The parser recurses on brackets.
const (
	maxScript   = 256 << 10
	maxBrackets = 10000
	maxShells   = 6
)

// A Parser parses one script after another. The zero value is ready to use.
type Parser struct {
	syntax   *syntax.Parser
	commands []Command
	shells   int
	broken   bool
	state
}

// state is what one command can change for those after it in the same shell.
type state struct {
	source            string
	dir               string
	vars              map[string]string
	errexit, pipefail bool
}

// Parse returns the commands of script in the order they run. It reports false
// if the script is not valid Bash, or is too large.
func (p *Parser) Parse(script string) ([]Command, bool) {
	*p = Parser{syntax: p.syntax}
	p.script(script, Command{Proven: true, Suspect: true, After: None, Else: None})
	if p.broken {
		return nil, false
	}
	return p.commands, true
}

// Each method below takes the Command whose flags its commands inherit, and
// returns the index of the command whose success is its own, or None.

func (p *Parser) script(source string, in Command) int {
	outer := p.state
	p.shells++
	defer func() { p.state = outer; p.shells-- }()
	if len(source) > maxScript || p.shells > maxShells || strings.Count(source, "(")+strings.Count(source, "{") > maxBrackets {
		p.broken = true
		return None
	}
	if p.syntax == nil {
		p.syntax = syntax.NewParser()
	}
	file, err := p.syntax.Parse(strings.NewReader(source), "")
	if err != nil {
		p.broken = true
		return None
	}
	p.source = source
	return p.list(file.Stmts, in)
}

func (p *Parser) list(stmts []*syntax.Stmt, in Command) int {
	last := None
	for i, s := range stmts {
		each := in
		stops := p.errexit && !isAndOr(s) || exitsOnFailure(s)
		if i < len(stmts)-1 && !stops {
			each.Proven, each.Suspect = false, in.Suspect && p.errexit
		}
		last = p.statement(s, each)
		if stops && last != None {
			in.After = last
		}
	}
	return last
}

func (p *Parser) statement(s *syntax.Stmt, in Command) int {
	detached := s.Background || s.Negated
	if detached {
		in.Proven, in.Suspect = false, false
		in.Background = in.Background || s.Background
	}
	var last int
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		last = p.call(call, s.Redirs, in)
	} else {
		last = p.compound(s.Cmd, in)
		bare := Command{Dir: p.dir, After: in.After, Else: None, Conditional: in.Conditional, Remote: in.Remote}
		if p.redirect(&bare, s.Redirs); len(bare.Writes) > 0 {
			p.commands = append(p.commands, bare)
		}
	}
	if detached {
		return None
	}
	return last
}

func (p *Parser) compound(cmd syntax.Command, in Command) int {
	switch c := cmd.(type) {
	case *syntax.BinaryCmd:
		return p.binary(c, in)
	case *syntax.Block:
		return p.list(c.Stmts, in)
	case *syntax.Subshell:
		return p.subshell(c.Stmts, in)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return p.statement(c.Stmt, in)
		}
	case *syntax.IfClause:
		p.branches(c, in)
	case *syntax.ForClause:
		p.list(c.Do, branch(in))
	case *syntax.WhileClause:
		p.list(c.Cond, masked(in))
		p.list(c.Do, branch(in))
	case *syntax.CaseClause:
		for _, item := range c.Items {
			p.list(item.Stmts, branch(in))
		}
	case *syntax.FuncDecl:
		p.statement(c.Body, masked(branch(in)))
	case *syntax.DeclClause:
		p.assign(c.Args, masked(in))
		return in.After
	case *syntax.TestClause, *syntax.ArithmCmd:
		return p.add([]string{"test"}, in)
	}
	return None
}

func (p *Parser) subshell(stmts []*syntax.Stmt, in Command) int {
	outer := p.state
	defer func() { p.state = outer }()
	return p.list(stmts, in)
}

func (p *Parser) binary(c *syntax.BinaryCmd, in Command) int {
	switch c.Op {
	case syntax.AndStmt:
		if left := p.statement(c.X, in); left != None {
			in.After = left
		}
		return p.statement(c.Y, in)
	case syntax.OrStmt:
		left, exits := masked(in), isExit(c.Y)
		if exits {
			left = in
		}
		right := branch(in)
		right.Else = p.statement(c.X, left)
		if exits {
			p.statement(c.Y, masked(right))
			return right.Else
		}
		p.statement(c.Y, right)
		return None
	}
	left := in
	if !p.pipefail {
		left = masked(in)
	}
	left.Piped = true
	p.statement(c.X, left)
	return p.statement(c.Y, in)
}

func (p *Parser) branches(c *syntax.IfClause, in Command) {
	for ; c != nil; c = c.Else {
		condition := p.list(c.Cond, masked(in))
		in = branch(in)
		then := in
		if condition != None {
			then.After = condition
		}
		p.list(c.Then, then)
		in.Else = condition
	}
}

func (p *Parser) call(c *syntax.CallExpr, redirs []*syntax.Redirect, in Command) int {
	if len(c.Args) == 0 {
		p.assign(c.Assigns, masked(in))
		return in.After
	}
	inner := masked(in)
	words := make([]string, len(c.Args))
	for i, w := range c.Args {
		words[i] = p.word(w, inner)
	}
	for _, a := range c.Assigns {
		if a.Name != nil {
			in.Env = append(slices.Clip(in.Env), a.Name.Value+"="+p.word(a.Value, inner))
		}
	}
	p.redirect(&in, redirs)
	return p.add(words, in)
}

func (p *Parser) redirect(c *Command, redirs []*syntax.Redirect) {
	inner := Command{After: c.After, Else: None}
	for _, r := range redirs {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			c.Stdin = p.document(r.Hdoc)
		case syntax.WordHdoc:
			c.Stdin = p.word(r.Word, inner)
		case syntax.RdrOut, syntax.RdrAll, syntax.RdrClob, syntax.AppOut, syntax.AppAll:
			if target := p.word(r.Word, inner); target != "" && !strings.HasPrefix(target, "/dev/") {
				c.Writes = append(slices.Clip(c.Writes), Write{target, r.Op == syntax.AppOut || r.Op == syntax.AppAll})
			}
		}
	}
}

// add records the command that words run, or the commands of the script that they hand to a shell.
func (p *Parser) add(words []string, c Command) int {
	c.Dir = p.dir
	if script, ok := unwrap(&c, words); ok {
		outer := p.state
		defer func() { p.state = outer }()
		p.dir = c.Dir
		p.errexit, p.pipefail = c.HasLetter('e'), c.Has("pipefail")
		if len(c.Writes) > 0 {
			p.commands = append(p.commands, Command{Dir: c.Dir, Writes: c.Writes, After: c.After, Else: None})
		}
		c.Writes, c.Stdin, c.Launcher = nil, "", nil
		return p.script(script, c)
	}
	switch c.Name {
	case "cd", "pushd":
		if to := c.Operands(); len(to) > 0 {
			p.dir = Join(p.dir, to[0])
		} else {
			p.dir = ""
		}
	case "popd":
		p.dir = ""
	case "set":
		p.errexit = (p.errexit || c.HasLetter('e')) && !c.Has("+e")
		p.pipefail = p.pipefail || c.Has("pipefail")
	}
	p.commands = append(p.commands, c)
	return len(p.commands) - 1
}

// In returns a script that runs script in dir, which may be empty.
func In(dir, script string) string {
	if dir == "" {
		return script
	}
	quoted, err := syntax.Quote(dir, syntax.LangBash)
	if err != nil {
		return script
	}
	return "cd " + quoted + "\n" + script
}

// Join resolves name against dir, as far as the two allow.
func Join(dir, name string) string {
	if name == "" {
		return dir
	}
	if dir == "" || strings.IndexByte("/~$", name[0]) >= 0 || len(name) > 1 && name[1] == ':' || len(dir) > maxWord {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

func masked(c Command) Command {
	c.Proven, c.Suspect = false, false
	return c
}

func branch(c Command) Command {
	c.Proven, c.Conditional = false, true
	return c
}

func isAndOr(s *syntax.Stmt) bool {
	b, ok := s.Cmd.(*syntax.BinaryCmd)
	return ok && (b.Op == syntax.AndStmt || b.Op == syntax.OrStmt)
}

func exitsOnFailure(s *syntax.Stmt) bool {
	b, ok := s.Cmd.(*syntax.BinaryCmd)
	return ok && b.Op == syntax.OrStmt && isExit(b.Y)
}

// isExit reports whether s ends the script with a failure.
func isExit(s *syntax.Stmt) bool {
	switch c := s.Cmd.(type) {
	case *syntax.Block:
		return len(c.Stmts) > 0 && isExit(c.Stmts[len(c.Stmts)-1])
	case *syntax.CallExpr:
		return len(c.Args) > 0 && c.Args[0].Lit() == "exit" && (len(c.Args) == 1 || c.Args[1].Lit() != "0")
	}
	return false
}
