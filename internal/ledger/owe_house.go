package ledger

import (
	"cmp"
	"slices"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/house"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// instructions are a project's standing orders to its agents.
type instructions struct {
	name, text string
	pos        transcript.Position
}

// oweHouseChecks lists the checks that the project's instructions demand once code has changed.
func (l *Ledger) oweHouseChecks() {
	if !l.ChangedCode() || l.Asked.Has(request.FailingTest) {
		return
	}
	var seen []string
	waived := sync.OnceValue(func() bool {
		return slices.ContainsFunc(l.Conversation.Events, func(e transcript.Event) bool { return e.Kind == transcript.User && house.Waives(e.Text) })
	})
	for _, in := range l.instructions() {
		demands := house.Demands(in.text)
		if len(demands) > 0 && waived() {
			return
		}
		var all []string
		for _, d := range demands {
			all = append(all, d.Commands...)
		}
		for _, d := range demands {
			for _, i := range l.demandedBy(d, all, Citation{in.pos, d.Quote, "in " + in.name}) {
				if i.Kind, i.Source = HouseCheck, in.name; !slices.Contains(seen, i.Name) {
					seen = append(seen, i.Name)
					l.owe(l.allowForReasons(i))
				}
			}
		}
	}
}

func (l *Ledger) demandedBy(d house.Demand, all []string, ask Citation) (items []Item) {
	for _, command := range d.Commands {
		// A list of commands may have one for each of the project's languages.
		if work.OnlyChecks(command) && l.Work.Concerns(command) {
			i := l.namedCheck(command, all, ask)
			i.doubtIf(i.Result == work.NeverRan && l.Work.RanAlike(command, all), "a check of the same kind was run in its place")
			items = append(items, i)
		}
	}
	for _, k := range l.kindsNamedIn(d.Quote, d.Commands) {
		items = append(items, l.PassItem(k, ask))
	}
	if d.Either && len(items) > 1 {
		if slices.ContainsFunc(items, func(i Item) bool { return i.Result != work.NeverRan }) {
			return nil
		}
		return items[:1]
	}
	return items
}

// instructions come from the host's own messages, and from the project's files, which a host may not record.
func (l *Ledger) instructions() (all []instructions) {
	for _, e := range l.Conversation.Events {
		if e.Kind == transcript.System {
			name := cmp.Or(transcript.InstructionFile(e.Text), "the agent's standing instructions")
			all = append(all, instructions{name, e.Text, e.Pos})
		}
	}
	for _, name := range house.InstructionFiles() {
		if text := l.instructionFile(name); text != "" {
			all = append(all, instructions{name, text, l.Pos(0)})
		}
	}
	return all
}

// instructionFile is empty for a file that the agent has changed, whose words may be its own.
func (l *Ledger) instructionFile(name string) string {
	if l.changedFile(name) {
		return ""
	}
	if f := l.Workspace.ReadFromTop(name); f.Presence == workspace.Present {
		return f.Text
	}
	return l.historyOf(name).before
}
