package codex

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host/codex/jscall"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// Current models call tools from JavaScript. The script's text says which calls
// it means to make; events, with ids of their own, say which commands and patches
// really ran; and its output has whatever it chose to print.

type state struct {
	// scripted is the latest calls from scripts that no event has confirmed.
	scripted []*transcript.Slot
	// idle means that no turn is under way.
	idle bool
}

const maxScripted = 64

func (d reader) script(id transcript.Key, script string) {
	calls := jscall.Find(script)
	if len(calls) == 0 {
		c := &transcript.Use{Name: "exec", Tool: transcript.Look, Input: transcript.Own(script, transcript.InputLimit)}
		if strings.Contains(script, "tools[") {
			c.Tool = transcript.OtherTool
		}
		d.Add(transcript.Item{Kind: transcript.Action, ID: id, Call: c})
	}
	var p rawjson.Parser
	for _, js := range calls {
		args, _, _ := p.Parse(js.Args) // missing if it is a bare number
		if strings.HasSuffix(js.Name, "update_goal") {
			d.HostGoal(false)
		}
		if js.Name == "exec_command" && !transcript.CommandOf(args).Exists() || js.Name == "apply_patch" && !args.Exists() {
			continue // its event will say what it was
		}
		d.Call(id, transcript.Own(js.Name, transcript.LabelLimit), args).NotHosts() // its output is whatever the script prints
		d.Then(func(b *transcript.Builder) {
			state := transcript.StateOf[state](b)
			state.scripted = append(state.scripted[max(0, len(state.scripted)-maxScripted):], b.Last)
		})
	}
}

func isScriptOutput(output value) bool {
	start := transcript.PartText(output.First().Or(output)).Scalar()
	return scan.HasAnyPrefix(string(start[:min(len(start), 32)]), "Script completed", "Script failed", "Script running")
}

// scriptOutput settles the calls that no event has. Where the script printed
// one result for each command, they pair up in order.
func (d reader) scriptOutput(id transcript.Key, output value) {
	var printed []*transcript.Result
	for part := range output.Elements() {
		if r := new(transcript.Result); r.ReadEnvelope(transcript.PartText(part).Embedded()) {
			printed = append(printed, r)
		}
	}
	for i, r := range printed {
		count := len(printed)
		d.Add(transcript.Item{ID: id, Result: r, Apply: func(b *transcript.Builder, it *transcript.Item) {
			commands := slices.DeleteFunc(slices.Clone(b.Batch(it.ID)), func(s *transcript.Slot) bool { return s.Tool != transcript.Shell && s.Tool != transcript.Poll })
			if len(commands) == count {
				b.Settle(commands[i], it.Result)
			}
		}})
	}
	text := transcript.TextOf(output, transcript.TextLimit)
	_, body, _ := strings.Cut(text, "Output:")
	r := &transcript.Result{Text: strings.TrimSpace(body)}
	switch {
	case strings.HasPrefix(text, "Script running"):
		r.Running, r.Job = true, scan.LeadingID(strings.TrimPrefix(text, "Script running with cell ID"))
	case !strings.HasPrefix(text, "Script failed"):
	case scan.ContainsAny(body, "Rejected(", "approval request failed", "is not a function"):
		r.Host = transcript.Denied
	default:
		r.Host = transcript.Failed
	}
	d.Add(transcript.Item{ID: id, Result: r, Apply: settleRest})
}

// settleRest gives a script's output to the calls that have no result of their own.
func settleRest(b *transcript.Builder, it *transcript.Item) {
	slots := b.Batch(it.ID)
	for _, s := range slots {
		switch r := *it.Result; {
		case s.Answered && s.Outcome == transcript.Failed && r.Host == transcript.Denied && s.ExitCode == 0:
			s.Outcome, s.Output = transcript.Denied, r.Text
		case s.Answered:
		case len(slots) > 1 && (s.Tool == transcript.Shell || s.Tool == transcript.Edit) && !r.Running:
			// With no event, it may never have been reached.
		default:
			if len(slots) > 1 {
				r.Host = transcript.NoResult
			}
			b.Settle(s, &r)
		}
	}
}

func settleAll(b *transcript.Builder, it *transcript.Item) {
	for _, s := range b.Batch(it.ID) {
		b.Settle(s, it.Result)
	}
}

func (d reader) command(id, e value) {
	if e.Get("source").Is("user_shell") {
		return // a notice follows
	}
	r := &transcript.Result{Text: e.Get("aggregated_output").Text(transcript.TextLimit)}
	if r.Text == "" {
		r.Text = rawjson.Ends(e.Get("stdout").Text(transcript.TextLimit)+e.Get("stderr").Text(transcript.TextLimit), transcript.TextLimit)
	}
	r.Exited(e.Get("exit_code"))
	r.Job = e.Get("process_id").Text(transcript.LabelLimit)
	c := &transcript.Use{Name: "exec_command", Tool: transcript.Shell, Command: transcript.ScriptOf(e.Get("command"))}
	d.outcome(id, e, c, r)
}

func (d reader) patch(id, e value) {
	c := &transcript.Use{Name: "apply_patch", Tool: transcript.Edit}
	for name, change := range e.Get("changes").Members() {
		path := name.Text(transcript.LabelLimit)
		switch kind := change.Get("type"); {
		case kind.Is("add"):
			c.Changes = append(c.Changes, transcript.FileChange{Path: path, New: change.Get("content").Text(transcript.TextLimit), Whole: true})
		case kind.Is("delete"):
			c.Changes = append(c.Changes, transcript.FileChange{Path: path, Old: change.Get("content").Text(transcript.TextLimit), Deleted: true})
		default:
			if moved := change.Get("move_path").Text(transcript.LabelLimit); moved != "" {
				c.Changes, path = append(c.Changes, transcript.FileChange{Path: path, Deleted: true}), moved
			}
			c.Changes = append(c.Changes, transcript.PatchChanges(change.Get("unified_diff").Text(transcript.WholeLimit), path)...)
		}
	}
	r := &transcript.Result{Text: e.Get("stdout").Text(transcript.InputLimit) + e.Get("stderr").Text(transcript.InputLimit)}
	d.outcome(id, e, c, r)
}

// outcome adds an event's account of a call, which stands in for the call if no script shows it.
func (d reader) outcome(id, e value, c *transcript.Use, r *transcript.Result) {
	switch status := e.Get("status"); {
	case status.Is("declined"):
		r.Host, r.Coded = transcript.Denied, false
	case status.Is("failed"), e.Get("success").False():
		r.Host = transcript.Failed
	default:
		r.Host = transcript.Succeeded
	}
	scripted := strings.HasPrefix(string(id.Scalar()), "exec-")
	if !scripted {
		c = nil
	}
	d.Add(transcript.Item{ID: transcript.KeyOf(id), Call: c, Result: r, Apply: settleByEvent})
}

func settleByEvent(b *transcript.Builder, it *transcript.Item) {
	state := transcript.StateOf[state](b)
	var s *transcript.Slot
	if slots := b.Batch(it.ID); len(slots) > 0 {
		s = b.Pending(it.ID)
	} else if it.Call != nil {
		s = b.Starter(it.Result.Job)
		if s = state.take(s, it.Call); s == nil && !state.idle {
			s = b.Call(it.ID, it.Call)
		}
	}
	if s != nil && s.Tool != transcript.Poll {
		b.Settle(s, it.Result)
	}
}

// take returns the scripted call that an event reports on, given the one that started its process if that is known.
func (c *state) take(starter *transcript.Slot, reported *transcript.Use) *transcript.Slot {
	i := slices.IndexFunc(c.scripted, func(s *transcript.Slot) bool {
		if starter != nil {
			return s == starter
		}
		return s.Tool == reported.Tool && s.Command == reported.Command && (!s.Answered || s.Outcome == transcript.Running)
	})
	if i < 0 {
		return starter
	}
	s := c.scripted[i]
	c.scripted = slices.Delete(c.scripted, i, i+1)
	return s
}
