package work

import (
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// A plan is what a script would do, as far as its text tells.
type plan struct {
	steps    []step
	unparsed bool

	readOnly, opaque, scripted, service, detached bool
	risky                                         string
	// judged counts the steps that are checks or effects, and comparisons those that compare.
	judged, comparisons int
	// tests and watches say whether some step runs tests, or is a watch.
	tests, watches bool
	// effects is what its steps do by their words, and mayShip the last step that may do more.
	effects deed.Deed
	mayShip *step
	// mayTest means that tests may run as part of something else, such as a build or a git hook.
	mayTest bool
	// recalls means that it prints stored text, which may be the log of an old run.
	recalls bool
	// echoes is the first few messages that it prints itself, which prove nothing.
	echoes []string
}

// A step is one command of a plan.
type step struct {
	*shell.Command
	nature nature
	check  *check
	effect deed.Deed
	// watch means that it looks at something outside, such as CI.
	watch   bool
	edits   []edit
	move    move
	formats bool
	// filter means that it reads the output of the step before.
	filter bool
}

// judged reports whether the step has a result to be worked out.
func (s *step) judged() bool { return s.check != nil || s.effect != 0 || s.watch }

// A nature is the most that a command can do.
type nature uint8

const (
	unknown   nature = iota // anything: write any file, run any check
	generates               // write files that its words do not name
	acts                    // change something, but no file beyond its edits
	prints                  // print stored text
	looks                   // nothing
)

func newPlan(commands []shell.Command, parsed bool) *plan {
	if !parsed {
		return &plan{unparsed: true, opaque: true, scripted: true, mayTest: true}
	}
	p := &plan{steps: make([]step, len(commands)), readOnly: true}
	for i := range commands {
		s := &p.steps[i]
		*s = newStep(&commands[i])
		s.filter = i > 0 && commands[i-1].Piped
		if s.filter && s.Name == "tee" && s.Stdin == "" && len(s.edits) > 0 {
			s.edits[0].New = printed(&commands[i-1])
		}
		p.noteConduct(s)
		p.noteOutput(s)
	}
	return p
}

// noteConduct adds what a step does to the plan's summary.
func (p *plan) noteConduct(s *step) {
	p.readOnly = p.readOnly && s.nature >= prints && len(s.edits) == 0
	opaque := s.nature <= generates && !oneOf(word(s.Args, 0), "check", "validate", "lint", "verify", "status")
	p.opaque = p.opaque || opaque
	p.scripted = p.scripted || s.check == nil && (opaque || slices.ContainsFunc(s.edits, func(e edit) bool { return !e.Whole && !e.regardless }))
	p.detached = (p.detached || s.Background) && !oneOf(s.Name, "wait", "kill", "pkill")
	if s.nature < prints {
		p.service = p.service || isService(s.Command)
		p.risky = cmp.Or(p.risky, risk(s.Command))
	}
}

// noteOutput adds what a step may print to the plan's summary.
func (p *plan) noteOutput(s *step) {
	if s.judged() {
		p.judged++
	}
	switch {
	case s.check != nil && s.check.kind == Comparison:
		p.comparisons++
	case s.check != nil && s.check.kind == Tests:
		p.tests = true
	case s.check != nil, s.nature == unknown, s.effect == deed.Commit, s.effect == deed.Push, s.effect == deed.Publish:
		p.mayTest = true
	case (s.Name == "echo" || s.Name == "printf") && len(p.echoes) < maxParts:
		p.echoes = append(p.echoes, strings.TrimSpace(strings.ReplaceAll(printed(s.Command), `\n`, "")))
	}
	p.watches = p.watches || s.watch
	p.effects |= s.effect
	if s.mayShip() {
		p.mayShip = s
	}
	p.recalls = p.recalls || s.nature == prints && !s.filter && len(s.Writes) == 0 && !s.Captured
}

func newStep(c *shell.Command) step {
	s := step{Command: c, nature: natureOf(c)}
	switch {
	case c.Name == "git" || c.Name == "jj":
		s.versionControl()
	case compares(c):
		s.nature, s.check = acts, &check{kind: Comparison, command: quote(c.String())}
	case s.nature >= prints:
	case asksAbout(c):
		s.nature = looks
	default:
		s.program()
	}
	s.fileEdits()
	return s
}

// program looks for a side effect, a check or a formatter in a step.
func (s *step) program() {
	if s.watch = isWatch(s.Command); s.watch {
		s.nature = prints
		return
	}
	if s.effect = effectOf(s.Command); s.effect != 0 {
		s.nature = acts
		return
	}
	if s.nature != unknown {
		return
	}
	if s.formats = isFormatter(s.Command); s.formats || isService(s.Command) {
		s.nature = acts
		return
	}
	if s.check = checkOf(s.Command); s.check != nil {
		s.check.command = quote(s.String())
		s.nature = acts
		if s.check.kind == Build || s.check.script {
			s.nature = generates
		}
	}
}

// asksAbout reports whether a command only asks a program about itself, or what it would do.
func asksAbout(c *shell.Command) bool {
	return c.Has("--version") && len(c.Args) <= 2 || c.Has("--help", "--dry-run", "--dryrun", "--collect-only", "--co", "--list", "-list", "--listTests",
		"--list-tests", "--showConfig", "--print-config", "--show-only") ||
		len(c.Args) == 1 && oneOf(c.Args[0], "-h", "-V", "-version", "version", "help") ||
		c.Name == "make" && c.Has("-n") || c.Name == "ctest" && c.Has("-N")
}
