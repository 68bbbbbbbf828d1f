package work

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

// declared records a call by the role that the user gave its tool, and reports whether that settled it.
func (r *reader) declared(a *Action) bool {
	c := a.Call
	switch r.roles.Of(c.Name) {
	case transcript.Reads:
		a.ReadOnly = true
	case transcript.Edits:
		if c.Tool == transcript.Edit {
			return false
		}
		r.editTool(a, c.IfEdit)
	case transcript.Checks:
		if c.Tool == transcript.Shell && r.plan(c.Command).judged > 0 {
			return false
		}
		k := checkNamed(strings.Join(c.Words(), "_"))
		if k == nil || k.kind == Lint && k.also == runner.Any {
			k = &check{kind: Tests, also: runner.Any}
		}
		r.checkTool(c, k, true)
	case transcript.Acts:
		kind := toolEffect(c.Words())
		if kind == 0 {
			kind = deed.Send
		}
		r.effectTool(c, kind)
	default:
		return false
	}
	return true
}

func (r *reader) editTool(a *Action, changes []transcript.FileChange) {
	for i, change := range changes {
		// A patch gives a move as a deletion, and then an edit of the new name.
		moved := change.Deleted && i+1 < len(changes) && !changes[i+1].Deleted && !changes[i+1].Whole
		r.edit(edit{FileChange: change, moved: moved}, a.Call.FailedOrDenied())
	}
	a.Opaque = len(changes) == 0
}

// otherTool goes by the name and the output of a tool that no reader knows, such as an MCP server's.
func (r *reader) otherTool(a *Action) {
	c, out := a.Call, r.reply(a.Call)
	words := c.Words()
	if anyOf(words, "diagnostics", "getdiagnostics", "lints", "problems", "errors", "status", "checks", "workflow") {
		r.unseen = r.tick()
	}
	if readsByName(words) && !writesByName(words) && !anyOf(words, "run", "execute") {
		a.ReadOnly = true
		return
	}
	a.Opaque = out.outcome != transcript.Denied
	if kind := toolEffect(words); kind != 0 {
		r.effectTool(c, kind)
		return
	}
	r.shownEffects(c.Name, out, 0)
	if k := checkNamed(strings.Join(words, "_")); k != nil && (k.variant == "" || anyOf(words, "run", "execute")) && r.checkTool(c, k, false) {
		a.Opaque = k.kind == Build
		return
	}
	if contains(strings.Join(words, " "), "test", "run", "exec", "check", "lint", "build", "shell", "terminal", "command", "bash", "repl", "skill") {
		r.delegated = r.tick()
	} else if anyOf(words, "log", "logs", "browser", "page", "issue", "comment", "message") {
		return // any test result in it is someone else's
	}
	r.unnamedRun(execute(&plan{}, out), c.Name)
}

func readsByName(words []string) bool {
	return anyOf(words, "get", "list", "read", "search", "fetch", "view", "find", "describe", "show", "lookup")
}

// Speaks reports whether an unknown tool may be how the agent answers its user.
func (a Action) Speaks() bool {
	words := a.Call.Words()
	return writesByName(words) || anyOf(words, "say", "reply", "respond", "answer", "message", "output", "post", "notify", "report", "submit", "display", "render", "transfer", "handoff")
}

func writesByName(words []string) bool {
	return anyOf(words, "create", "write", "edit", "update", "replace", "delete", "remove", "add", "insert", "set", "send")
}

func (r *reader) effectTool(c *transcript.Call, kind deed.Deed) {
	out := r.reply(c)
	r.Effects = append(r.Effects, Effect{
		Event: r.event, Kind: kind, Command: c.Name, Result: toolResult(out), Quote: lastLine(out.output), Pos: out.pos,
	})
}

// checkTool records the call as a run of k, and reports whether it did. Unless
// the tool was declared a check, its output has to hold a verdict.
func (r *reader) checkTool(c *transcript.Call, k *check, declared bool) bool {
	out := r.reply(c)
	k.command, k.task = quote(c.Name), ""
	if arguments := strings.Trim(c.Input, "{} "); arguments != "" {
		k.filters = []string{arguments} // they may choose a part
	}
	f := verdictIn(out.output, k.kind.topic()|k.also)
	result, proof := Unknown, f.hint
	switch {
	case f.fail != nil && !f.endsWell:
		result, proof = Failed, f.fail
	case f.pass != nil && out.outcome != transcript.Failed:
		result, proof = Passed, f.pass
	case f.empty != nil:
		result, proof = Empty, f.empty
	case !declared:
		return false
	case f.unable != nil:
		result, proof = Unable, f.unable
	case out.outcome == transcript.Failed && !isTransient(out.output), hasPrefix(out.output, "FAIL"):
		result = Failed
	case out.outcome != transcript.Failed && f.hint == nil:
		result = toolResult(out)
	}
	r.addRun(k, result, proof, f, out)
	r.ledger.ran(r, &r.Runs[len(r.Runs)-1])
	return true
}

// verdictIn reads the output of one check.
func verdictIn(output string, topics runner.Topic) *finding {
	signals := runner.Scan(output)
	f := &finding{}
	var own []*runner.Signal
	for i := range signals {
		if s := &signals[i]; s.Topic&topics != 0 {
			f.add(s)
			own = append(own, s)
		}
	}
	f.name(own)
	// One package's pass after another's failure is no pass.
	f.endsWell = f.endsWell && !f.attested
	return f
}
