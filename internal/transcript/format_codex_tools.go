package transcript

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/jscall"
	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

// Current models call tools from JavaScript. The script's text says which calls
// it means to make; events, with ids of their own, say which commands and patches
// really ran; and its output has whatever it chose to print.

type codexState struct {
	// scripted is the latest calls from scripts that no event has confirmed.
	scripted []*slot
	// idle means that no turn is under way.
	idle bool
}

const maxScripted = 64

func (d *decoder) codexScript(id key, script string) {
	calls := jscall.Find(script)
	if len(calls) == 0 {
		c := &call{name: "exec", tool: Look, input: own(script, inputLimit)}
		if strings.Contains(script, "tools[") {
			c.tool = OtherTool
		}
		d.add(item{kind: Action, id: id, call: c})
	}
	var p rawjson.Parser
	for _, js := range calls {
		args, _, _ := p.Parse(js.Args) // missing if it is a bare number
		if strings.HasSuffix(js.Name, "update_goal") {
			d.hostGoal(false)
		}
		if js.Name == "exec_command" && !commandOf(args).Exists() || js.Name == "apply_patch" && !args.Exists() {
			continue // its event will say what it was
		}
		d.call(id, own(js.Name, labelLimit), args)
		d.then(func(b *builder) {
			state := stateOf[codexState](b)
			state.scripted = append(state.scripted[max(0, len(state.scripted)-maxScripted):], b.last)
		})
	}
}

func isScriptOutput(output value) bool {
	start := partText(output.First().Or(output)).Scalar()
	return hasAnyPrefix(string(start[:min(len(start), 32)]), "Script completed", "Script failed", "Script running")
}

// codexScriptOutput settles the calls that no event has. Where the script printed
// one result for each command, they pair up in order.
func (d *decoder) codexScriptOutput(id key, output value) {
	var printed []*result
	for part := range output.Elements() {
		if r := new(result); r.readEnvelope(partText(part).Embedded()) {
			printed = append(printed, r)
		}
	}
	for i, r := range printed {
		count := len(printed)
		d.add(item{id: id, result: r, apply: func(b *builder, it *item) {
			commands := slices.DeleteFunc(slices.Clone(b.batch(it.id)), func(s *slot) bool { return s.Tool != Shell && s.Tool != Poll })
			if len(commands) == count {
				b.settle(commands[i], it.result)
			}
		}})
	}
	text := textOf(output, textLimit)
	_, body, _ := strings.Cut(text, "Output:")
	r := &result{text: strings.TrimSpace(body)}
	switch {
	case strings.HasPrefix(text, "Script running"):
		r.running, r.job = true, leadingID(strings.TrimPrefix(text, "Script running with cell ID"))
	case !strings.HasPrefix(text, "Script failed"):
	case containsAny(body, "Rejected(", "approval request failed", "is not a function"):
		r.host = Denied
	default:
		r.host = Failed
	}
	d.add(item{id: id, result: r, apply: settleRest})
}

// settleRest gives a script's output to the calls that have no result of their own.
func settleRest(b *builder, it *item) {
	slots := b.batch(it.id)
	for _, s := range slots {
		switch r := *it.result; {
		case s.answered && s.Outcome == Failed && r.host == Denied && s.ExitCode == 0:
			s.Outcome, s.Output = Denied, r.text
		case s.answered:
		case len(slots) > 1 && (s.Tool == Shell || s.Tool == Edit) && !r.running:
			// With no event, it may never have been reached.
		default:
			if len(slots) > 1 {
				r.host = NoResult
			}
			b.settle(s, &r)
		}
	}
}

func settleAll(b *builder, it *item) {
	for _, s := range b.batch(it.id) {
		b.settle(s, it.result)
	}
}

func (d *decoder) codexCommand(id, e value) {
	if e.Get("source").Is("user_shell") {
		return // a notice follows
	}
	r := &result{text: e.Get("aggregated_output").Text(textLimit)}
	if r.text == "" {
		r.text = rawjson.Ends(e.Get("stdout").Text(textLimit)+e.Get("stderr").Text(textLimit), textLimit)
	}
	r.exited(e.Get("exit_code"))
	r.job = e.Get("process_id").Text(labelLimit)
	c := &call{name: "exec_command", tool: Shell, command: scriptOf(e.Get("command"))}
	d.codexOutcome(id, e, c, r)
}

func (d *decoder) codexPatch(id, e value) {
	c := &call{name: "apply_patch", tool: Edit}
	for name, change := range e.Get("changes").Members() {
		path := name.Text(labelLimit)
		switch kind := change.Get("type"); {
		case kind.Is("add"):
			c.changes = append(c.changes, FileChange{Path: path, New: change.Get("content").Text(textLimit), Whole: true})
		case kind.Is("delete"):
			c.changes = append(c.changes, FileChange{Path: path, Old: change.Get("content").Text(textLimit), Deleted: true})
		default:
			if moved := change.Get("move_path").Text(labelLimit); moved != "" {
				c.changes, path = append(c.changes, FileChange{Path: path, Deleted: true}), moved
			}
			c.changes = append(c.changes, patchChanges(change.Get("unified_diff").Text(wholeLimit), path)...)
		}
	}
	r := &result{text: e.Get("stdout").Text(inputLimit) + e.Get("stderr").Text(inputLimit)}
	d.codexOutcome(id, e, c, r)
}

// codexOutcome adds an event's account of a call, which stands in for the call if no script shows it.
func (d *decoder) codexOutcome(id, e value, c *call, r *result) {
	switch status := e.Get("status"); {
	case status.Is("declined"):
		r.host, r.coded = Denied, false
	case status.Is("failed"), e.Get("success").False():
		r.host = Failed
	default:
		r.host = Succeeded
	}
	scripted := strings.HasPrefix(string(id.Scalar()), "exec-")
	if !scripted {
		c = nil
	}
	d.add(item{id: keyOf(id), call: c, result: r, apply: settleByEvent})
}

func settleByEvent(b *builder, it *item) {
	state := stateOf[codexState](b)
	var s *slot
	if slots := b.batch(it.id); len(slots) > 0 {
		s = b.pending(it.id)
	} else if it.call != nil {
		s = b.jobs.running[it.result.job].slot
		if s = state.take(s, it.call); s == nil && !state.idle {
			s = b.call(it.id, it.call)
		}
	}
	if s != nil && s.Tool != Poll {
		b.settle(s, it.result)
	}
}

// take returns the scripted call that an event reports on, given the one that started its process if that is known.
func (c *codexState) take(starter *slot, reported *call) *slot {
	i := slices.IndexFunc(c.scripted, func(s *slot) bool {
		if starter != nil {
			return s == starter
		}
		return s.Tool == reported.tool && s.Command == reported.command && (!s.answered || s.Outcome == Running)
	})
	if i < 0 {
		return starter
	}
	s := c.scripted[i]
	c.scripted = slices.Delete(c.scripted, i, i+1)
	return s
}
