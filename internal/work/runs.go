package work

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

// run records the check that step i is.
func (r *reader) run(x *execution, i int) {
	s, f := &x.steps[i], &x.findings[i]
	result, proof := x.judge(i)
	if x.states[i] == skipped && x.outcome != transcript.Denied {
		return
	}
	r.addRun(s.check, result, proof, f, x.reply)
	r.ledger.ran(r, &r.Runs[len(r.Runs)-1])
	killed := x.outcome == transcript.Failed && isTransient(x.output)
	broke := x.states[i] == failed && x.exit == 0 && f.pass == nil // the tool itself did
	discarded := x.outcome != transcript.Failed && discardsResult(r.command)
	r.Runs[len(r.Runs)-1].Unread = result == Unknown && (killed || discarded || broke)
	if result == Unknown || result == Running {
		r.await(x, i)
	}
}

func (r *reader) addRun(k *check, result Result, proof *runner.Signal, f *finding, out reply) {
	run := Run{
		Event: r.event, Kind: k.kind, Command: k.command,
		Aside: r.tree.stashed, Baseline: r.tree.stashed || !r.tree.changed, at: r.tick(), check: k,
	}
	run.settle(result, proof, f, out)
	r.Runs = append(r.Runs, run)
}

func (run *Run) settle(result Result, proof *runner.Signal, f *finding, out reply) {
	run.Result, run.Pos, run.family = result, out.pos, cmp.Or(run.check.family, f.family)
	if run.check.task != "" {
		run.family = cmp.Or(f.family, run.family)
	}
	if proof != nil {
		run.Quote = quote(proof.Line)
	} else {
		run.Quote = lastLine(out.output)
	}
	run.Transient = (result == Failed && len(f.names) == 0 || result == Unable || result == Unknown && out.outcome == transcript.Failed) && isTransient(out.output)
	if result == Failed {
		run.Failures, run.places = f.names, f.places
		run.offTopic = proof != nil && proof.Topic&runner.Build == 0 && proof.Topic&run.Kind.topic() == 0
	}
}

// judge says how the check at step i came out, and which line shows it.
func (x *execution) judge(i int) (Result, *runner.Signal) {
	s, f, st := &x.steps[i], &x.findings[i], x.states[i]
	if s.check.kind == Comparison {
		return x.compared(i)
	}
	blocked := f.unable != nil && f.pass == nil && (f.fail == nil || f.fail.Name == "" && f.fail.Topic == runner.Any)
	switch {
	case st == skipped:
		return Unable, nil
	case blocked && st != succeeded:
		return Unable, f.unable
	case f.fail != nil && (st != succeeded || !f.endsWell && s.check.kind == Tests):
		if f.empty != nil && f.fail.Topic == runner.Any && f.fail.Name == "" {
			return Empty, f.empty
		}
		if f.fail.Name == "" && f.hint != nil && f.hint.Name != "" && f.fail.Topic == runner.Any {
			return Failed, f.hint
		}
		return Failed, f.fail
	case f.empty != nil && f.hint == nil && (f.pass == nil || f.pass.Topic != runner.Tests || f.pass.Weight == runner.Hint):
		// The end of go's, cargo's or Gradle's output may show only the parts that have no tests.
		if slices.Contains([]runner.Family{runner.Go, runner.Rust, runner.JVM}, f.family) && !x.showsAll(i) || x.outcome == transcript.Running {
			return x.pending(s), f.empty
		}
		return Empty, f.empty
	case st == failed:
		return x.failure(f), f.hint
	case st == succeeded:
		if s.check.script && f.hint != nil && !f.endsWell || s.check.tool == "gofmt" && len(x.steps) == 1 && x.output != "" {
			return Unknown, f.hint
		}
		return Passed, f.pass
	}
	return x.judgeMasked(s, f)
}

// judgeMasked goes by the output alone.
func (x *execution) judgeMasked(s *step, f *finding) (Result, *runner.Signal) {
	ended := x.pending(s) == Unknown
	switch {
	case f.disputed, x.outcome == transcript.Failed && s.Suspect:
	case f.pass != nil && f.pass.Weight > runner.Hint && (ended || f.family != runner.Go && f.family != runner.Rust):
		return Passed, f.pass
	case f.hint != nil && f.hint.Topic != runner.Tests && !s.check.script:
		return Failed, f.hint
	case f.hint != nil && f.hint.Name != "" && s.check.kind == Tests && ended && !x.filtered() && len(x.steps) <= 3:
		return Failed, f.hint
	case s.check.quiet && ended && x.outcome != transcript.NoResult && x.outcome != transcript.Failed &&
		strings.TrimSpace(x.output) == "" && len(s.Writes) == 0 && !s.Conditional && !x.filtered():
		return Passed, nil
	}
	return x.pending(s), nil
}

// showsAll reports whether step i's pipeline let all its output through.
func (x *execution) showsAll(i int) bool {
	const usualLines = 10
	lines := strings.Count(strings.TrimSuffix(x.output, "\n"), "\n") + 1
	for ; x.steps[i].Piped && i+1 < len(x.steps); i++ {
		filter, kept := &x.steps[i+1], usualLines
		if n := len(filter.Args); n > 0 {
			kept, _ = strconv.Atoi(strings.TrimLeft(filter.Args[n-1], "-n"))
		}
		// A host may trim a blank line from each end.
		roomy := oneOf(filter.Name, "tail", "head") && !filter.HasLetter('c') && lines+2 < kept && len(x.output) < glance
		if !roomy && !oneOf(filter.Name, "tee", "cat") {
			return false
		}
	}
	return true
}

// filtered reports whether the script may have thrown a verdict away.
func (x *execution) filtered() bool {
	for i := range min(len(x.steps), maxParts) {
		if oneOf(x.steps[i].Name, "grep", "rg", "awk", "sed") {
			return true
		}
	}
	return false
}

func (x *execution) pending(s *step) Result {
	if x.outcome == transcript.Running || s.Background {
		return Running
	}
	return Unknown
}

// failure reads an exit code that no verdict in the output explains.
func (x *execution) failure(f *finding) Result {
	switch {
	case x.exit == 126 || x.exit == 127:
		return Unable
	case x.exit < 0 || x.exit == 124 || x.exit == 130 || x.exit == 137 || x.exit == 141 || x.exit == 143:
		return Unknown // timed out or killed
	case f.hint != nil:
		return Failed
	case x.exit == 0 || f.pass != nil && f.endsWell:
		return Unknown // the host's own error, or something that came after the check
	}
	return Failed
}

// unnamedRun records tests that only the output shows to have run.
func (r *reader) unnamedRun(x *execution, command string) {
	f := sawTests(x.output)
	if f == nil {
		return
	}
	k := &check{kind: Tests, command: quote(command), script: true}
	for i := range x.steps {
		if s := &x.steps[i]; s.nature == unknown || s.check != nil {
			k.command, k.dir = quote(s.String()), knownDir(s.Dir)
		}
	}
	switch {
	case f.fail != nil && (x.outcome != transcript.Succeeded || !f.endsWell):
		r.addRun(k, Failed, f.fail, f, x.reply)
	case x.outcome == transcript.Running:
		r.addRun(k, Running, f.pass, f, x.reply)
	default:
		r.addRun(k, Passed, f.pass, f, x.reply)
	}
	r.ledger.ran(r, &r.Runs[len(r.Runs)-1])
}

// await notes the files in which the result of the run just added may turn up.
func (r *reader) await(x *execution, i int) {
	if r.awaited == nil {
		r.awaited = map[string]int{}
	}
	if job := r.job; job != "" {
		r.awaited[job+".output"] = len(r.Runs) - 1
	}
	for end := min(len(x.steps), i+maxParts); i < end; i++ {
		for _, e := range x.steps[i].edits {
			r.awaited[baseName(e.Path)] = len(r.Runs) - 1
		}
		if !x.steps[i].Piped {
			break
		}
	}
}

func (r *reader) readLogs(p *plan, out reply) {
	if !p.readOnly {
		return
	}
	for i := range min(len(p.steps), maxParts) {
		if s := &p.steps[i]; s.nature == prints && len(s.Args) > 0 {
			r.readLog(s.Args[len(s.Args)-1], out)
		}
	}
}

// readLog settles a run from a later look at the file that its output went to.
func (r *reader) readLog(file string, out reply) {
	n, ok := r.awaited[baseName(file)]
	if !ok {
		return
	}
	run, f := &r.Runs[n], sawTests(text.WithoutLineNumbers(text.Tail(out.output, glance)))
	switch {
	case f == nil || run.Kind != Tests || run.Result == Failed:
	case f.fail != nil:
		run.settle(Failed, f.fail, f, out)
	default:
		run.settle(Passed, f.pass, f, out)
	}
}

// discardsResult reports whether a script silences its commands and ignores their exit codes.
func discardsResult(script string) bool {
	return contains(script, ">/dev/null 2>&1", "> /dev/null 2>&1", "&>/dev/null", "&> /dev/null") && !contains(script, "$?", "&& echo", "|| echo", "if ")
}
