package work

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// A state is what is known of how one step exited.
type state uint8

const (
	unsure state = iota
	succeeded
	failed
	skipped
)

// maxEchoes bounds how many of a script's own messages are looked for in its output.
const maxEchoes = 16

// An execution is a plan together with how it went.
type execution struct {
	*plan
	reply
	states []state
	// unopened is a file that a redirection failed to open.
	unopened string
	// findings holds what the output says of each step that is a check or an effect.
	findings []finding
}

// execute works out how each step went, from the script's exit code, what its
// echoes gave away and what the steps themselves printed.
func execute(p *plan, out reply) *execution {
	if p.judged > maxParts && out.outcome != transcript.Denied {
		// Each would have to search the whole output for its share.
		out = reply{pos: out.pos}
	}
	x := &execution{plan: p, reply: out, states: make([]state, len(p.steps))}
	for i := range p.steps {
		switch {
		case out.outcome == transcript.Denied:
			x.states[i] = skipped
		case out.outcome == transcript.Succeeded && p.steps[i].Proven:
			x.succeed(i)
		}
	}
	x.readEchoes()
	x.readOutput()
	if out.outcome == transcript.Failed {
		x.blameRedirection()
		x.blame()
	}
	for i := range p.steps {
		s := &p.steps[i]
		if x.states[i] == unsure && (s.After != shell.None && x.states[s.After] >= failed || s.Else != shell.None && x.states[s.Else] == succeeded) {
			x.states[i] = skipped
		}
	}
	return x
}

// succeed marks step i, and with it every step that it waited for.
func (x *execution) succeed(i int) {
	for ; i != shell.None && x.states[i] == unsure; i = x.steps[i].After {
		x.states[i] = succeeded
	}
}

func (x *execution) fail(i int) {
	if x.states[i] == unsure {
		x.states[i] = failed
		x.succeed(x.steps[i].After)
	}
}

// blameRedirection finds the shell's own complaint that it could not open a step's output file.
func (x *execution) blameRedirection() {
	end := x.output[max(0, len(x.output)-faultWindow):]
	for i := range min(len(x.steps), maxParts) {
		for _, e := range x.steps[i].edits {
			if len(x.steps[i].Writes) > 0 && contains(end, "sh: "+e.Path+": ") {
				x.fail(i)
				x.unopened = e.Path
			}
		}
	}
}

// blame puts a failed script down to one step, if only one can be at fault.
func (x *execution) blame() {
	culprit := shell.None
	for i := range x.steps {
		switch s := &x.steps[i]; {
		case !s.Suspect || x.states[i] == succeeded || infallible(s):
		case x.states[i] == failed || culprit != shell.None:
			return
		default:
			culprit = i
		}
	}
	if culprit != shell.None {
		x.fail(culprit)
	}
}

// blameChain does the same for the && chain that ends at step last.
func (x *execution) blameChain(last int) {
	culprit := shell.None
	for i := last; i != shell.None && x.states[i] == unsure; i = x.steps[i].After {
		if infallible(&x.steps[i]) {
			continue
		}
		if culprit != shell.None {
			return
		}
		culprit = i
	}
	if culprit != shell.None {
		x.fail(culprit)
	}
}

// lastToAct reports whether nothing after step i is likely to have failed.
func (x *execution) lastToAct(i int) bool {
	rest := x.steps[i+1:]
	return len(rest) <= maxParts && !slices.ContainsFunc(rest, func(s step) bool { return s.Suspect && !infallible(&s) })
}

// infallible lists the steps that hardly fail, or say so plainly when they do.
func infallible(s *step) bool {
	return oneOf(s.Name, "echo", "printf", "true", "cd", "set", "sleep", "pwd", "tee", "mkdir", "clear", "") ||
		oneOf(s.Name, "cat", "head", "tail") && (s.filter || s.Stdin != "") ||
		s.Name == "git" && oneOf(word(s.Args, 0), "status", "log")
}

// readEchoes learns from "check && echo ok" and "check; echo $?".
func (x *execution) readEchoes() {
	rest, budget := x.output, maxEchoes
	for i := 1; i < len(x.steps) && budget > 0; i++ {
		s := &x.steps[i]
		if s.Name != "echo" || s.Piped || s.Captured || len(s.Writes) > 0 {
			continue
		}
		budget--
		message := strings.TrimSpace(printed(s.Command))
		prefix, variable, varies := strings.Cut(message, "$")
		reports := variable == "?" || hasPrefix(variable, "{PIPESTATUS[0]}", "{pipestatus[1]}") || strings.HasPrefix(variable, "?")
		if message == "" || varies && !reports {
			continue
		}
		code, after, ok := findEcho(rest, prefix, reports)
		if !ok {
			continue
		}
		rest = after
		x.succeed(i)
		if s.Else != shell.None {
			x.exit = cmp.Or(x.exit, 1)
			x.blameChain(s.Else)
		}
		if reports && s.After != i-1 && s.Else == shell.None {
			x.reported(i-1, code, variable[0] != '?')
		}
	}
}

// reported applies an exit code that the script printed for step i, or for the head of its pipeline.
func (x *execution) reported(i, code int, head bool) {
	for head && i > 0 && x.steps[i-1].Piped {
		i--
	}
	switch {
	case x.steps[i].Conditional || x.steps[i].Background || x.steps[i].Captured && x.steps[i].Piped:
	case code == 0:
		x.succeed(i)
	default:
		x.exit = code
		x.blameChain(i)
	}
}

// findEcho finds the line that is prefix, or prefix and an exit code, and returns what follows it.
func findEcho(output, prefix string, coded bool) (code int, rest string, ok bool) {
	if prefix == "" {
		// A bare number can only be told from other output by coming last.
		code, err := strconv.Atoi(lastLine(output))
		return code, "", err == nil
	}
	end := 0
	for line := range strings.Lines(output) {
		end += len(line)
		tail, found := strings.CutPrefix(strings.TrimSpace(line), prefix)
		if found && !coded && tail == "" {
			return 0, output[end:], true
		}
		if found && coded {
			if code, err := strconv.Atoi(strings.TrimRight(tail, " )]=-.")); err == nil {
				return code, output[end:], true
			}
		}
	}
	return 0, "", false
}

// readOutput gives each check and effect its part of the output.
func (x *execution) readOutput() {
	var checks []int
	for i := range x.steps {
		s := &x.steps[i]
		if !s.judged() {
			continue
		}
		if x.findings == nil {
			x.findings = make([]finding, len(x.steps))
		}
		if s.check != nil && s.check.kind != Comparison {
			checks = append(checks, i)
		}
	}
	if len(checks) > 0 && x.output != "" {
		x.share(runner.Scan(x.output), checks)
	}
	for i := range x.findings {
		if s := &x.steps[i]; s.effect != 0 {
			x.findings[i] = effectFinding(s, x.output)
		}
		switch f := &x.findings[i]; {
		case f.fail != nil, f.hint != nil && f.hint.Topic&runner.Build != 0 && x.outcome == transcript.Failed && x.steps[i].Suspect:
			x.fail(i)
		case f.pass != nil && f.sure:
			x.succeed(i)
		}
	}
}
