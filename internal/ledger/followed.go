package ledger

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// A followedPlan is a list that the request holds or points to.
type followedPlan struct {
	// name is how a sentence speaks of it, and file where it is kept, if anywhere.
	name, file string
	// pos is where the transcript shows it, or else the request.
	pos transcript.Position
	// items are as they stood before the work, and now as they stand at the stop.
	items, now plan.Plan
	// scope is the user's words that may narrow it.
	scope string
	// unseenStart means that items is only a guess at how the boxes stood.
	unseenStart bool
	// loose means that the list may be a description or a routine, so that only its plain orders count.
	loose bool
	// foreign means that the user neither wrote it, keeps it nor approved it as a plan.
	foreign bool
	// pasted means that it stands in the request, and command that it is a slash command's prompt.
	pasted, command bool
	// findings means that its items describe faults, all of which the user said to fix.
	findings bool
	// pauses means that the plan itself has the agent stop on the way.
	pauses bool
}

// followed finds the plan of this objective. One that merely lies on disk is never looked for.
func (l *Ledger) followed() *followedPlan {
	if l.Conversation.PlanMode {
		return nil
	}
	for _, find := range [...]func() *followedPlan{l.approvedPlan, l.pastedPlan, l.namedPlan, l.issuePlan, l.workflowPlan, l.commandPlan, l.earlierList} {
		if p := find(); p != nil && len(p.items) > 0 {
			return p
		}
	}
	return nil
}

// wordsAfter is all that the user wrote after an event, but for what they said in passing.
func (l *Ledger) wordsAfter(event int) string {
	var words []string
	for i := event + 1; i < len(l.Events); i++ {
		if e := l.Events[i]; e.Kind == transcript.User && (i == 0 || !digresses(e)) {
			words = append(words, e.Text)
		}
	}
	return strings.Join(words, "\n")
}

// approvedPlan is the latest plan that the agent put forward, if the user said yes to it.
func (l *Ledger) approvedPlan() *followedPlan {
	approved := false
	for i, e := range slices.Backward(l.Events) {
		var content string
		switch {
		case e.Kind == transcript.User:
			approved = i > 0 && kindOf(e) == request.Assent
			continue
		case e.Kind == transcript.Action && e.Call.Tool == transcript.Plan:
			if !approved || e.Call.FailedOrDenied() {
				return nil
			}
			content = e.Call.Input
		case e.Kind == transcript.Agent && approved && l.proposesPlan(i):
			content = e.Text
		default:
			approved = approved && e.Kind != transcript.Agent
			continue
		}
		items := plan.Parse(content)
		inPassing := e.Kind == transcript.Agent
		return &followedPlan{
			name: "the approved plan", pos: e.Pos, items: items, now: items, scope: l.wordsAfter(i), pauses: plan.Pauses(content),
			loose: inPassing, foreign: inPassing, findings: inPassing && saysAll(l.wordsAfter(i)),
		}
	}
	return nil
}

// pointsBack reports whether a request is to carry out a list that stands before it, as "fix all of those" is.
func pointsBack(e transcript.Event) bool {
	const short, fewTerms = 80, 2
	if e.Command != "" || len(e.Text) > short || len(plan.Paths(e.Text)) > 0 {
		return false
	}
	r := request.Read(e.Text)
	return len(r.Terms) <= fewTerms && (r.Has(request.Follows) || saysAll(e.Text) && r.Change && len(r.Terms) < fewTerms)
}

// earlierList is the plan or review with which the agent ended the turn before the request.
func (l *Ledger) earlierList() *followedPlan {
	if !pointsBack(l.Request[0]) {
		return nil
	}
	earlier := l.Conversation.Events[:len(l.Conversation.Events)-len(l.Events)]
	for _, e := range slices.Backward(earlier) {
		p := &followedPlan{name: "the list that the request points to", pos: e.Pos, scope: l.wordsAfter(-1)}
		switch {
		case e.Kind == transcript.User:
			return nil
		case e.Kind == transcript.Action && e.Call.Tool == transcript.Plan:
			p.items = plan.Parse(e.Call.Input)
		case e.Kind == transcript.Agent:
			p.items, p.loose, p.foreign, p.findings = plan.Parse(e.Text), true, true, saysAll(l.Request[0].Text)
		default:
			continue
		}
		p.now = p.items
		return p
	}
	return nil
}

// proposesPlan reports whether a message that came before any change sets out a plan, or asks leave to start.
func (l *Ledger) proposesPlan(event int) bool {
	if len(l.Work.Changes) > 0 && l.Work.Changes[0].Event < event {
		return false
	}
	m := l.Message(event)
	const opening = 200 // bytes
	callsItPlan := strings.Contains(strings.ToLower(text.Head(l.Events[event].Text, opening)), "plan")
	return (callsItPlan || m.Find(read.AsksLeave|read.Offers) != nil) && m.Find(read.Chooses) == nil
}

// pastedPlan is a list in the request itself that has boxes, sections or a file for each item. A plain list there is only the request's parts.
func (l *Ledger) pastedPlan() *followedPlan {
	message := l.Request[0].Text
	mayBeLaidOut := strings.Contains(message, "[ ]") || strings.Contains(message, "\n#") || strings.Contains(message, "\nFiles") || strings.Contains(message, "\n2.")
	firstLine, _, _ := strings.Cut(message, "\n")
	firstLine = strings.ToLower(firstLine)
	introduced := slices.ContainsFunc([]string{"plan", "план", "計画", "计划", "計畫", "계획"}, func(word string) bool { return strings.Contains(firstLine, word) })
	if strings.Count(message, "\n") < 2 || !l.Asked.Has(request.Follows) && (!l.Asked.Change || !mayBeLaidOut && !introduced) {
		return nil
	}
	items := plan.Parse(message)
	if len(items) == 0 {
		return nil
	}
	laidOut := slices.ContainsFunc(items, func(it plan.Item) bool { return it.State == plan.Open || it.Role == plan.File }) ||
		!slices.ContainsFunc(items, func(it plan.Item) bool { return len(plan.Paths(it.Text)) == 0 })
	around := plan.Around(message, items)
	words := request.Read(around)
	onlyAsks := words.Question && !words.Change || words.Has(request.HandsOff)
	if isPlan := laidOut || introduced || words.Has(request.Follows); onlyAsks || !isPlan {
		return nil
	}
	return &followedPlan{name: "the plan", pos: l.Pos(0), items: items, now: items, scope: around + "\n" + l.wordsAfter(0), pauses: plan.Pauses(message), pasted: true}
}

// namedPlan is the task file that the user said to carry out.
func (l *Ledger) namedPlan() *followedPlan {
	const mostFiles = 3 // more are a reading list
	told := l.toldToFollow()
	if !told && (!l.Asked.Change || l.Asked.Question || l.Asked.Has(request.HandsOff)) {
		return nil
	}
	var best *followedPlan
	names := planFilesIn(l.wordsAfter(-1))
	if len(names) > mostFiles {
		return nil
	}
	for _, name := range names {
		if !told && !l.isWholeRequest(name) {
			continue
		}
		p := l.planInFile(name)
		// Of a specification and its task list, the list has the boxes.
		if p != nil && (best == nil || len(p.items.Marked()) > len(best.items.Marked())) {
			best = p
		}
	}
	return best
}

// planFilesIn also finds a name with spaces in it, where that stands in quotes, and a file called TODO.
func planFilesIn(words string) (names []string) {
	for i, span := range strings.Split(strings.ReplaceAll(words, `"`, "`"), "`") {
		if i%2 == 1 && mayHoldPlan(span) {
			names = append(names, span)
		}
		names = append(names, slices.DeleteFunc(plan.Paths(span), func(name string) bool { return !mayHoldPlan(name) || slices.Contains(names, name) })...)
	}
	if len(names) == 0 && slices.Contains(strings.FieldsFunc(words, text.EndsName), "TODO") {
		return []string{"TODO"}
	}
	return names
}

// isWholeRequest reports whether a request says little but a file's name. An agent that then works on other files took it for the order.
func (l *Ledger) isWholeRequest(file string) bool {
	const shortBytes, fewTerms = 160, 2
	message := l.Request[0].Text
	if len(message) > shortBytes || len(plan.Paths(message)) > 1 || len(l.Orders()) > 1 {
		return false
	}
	worked := slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool { return !c.Prose() }) || l.hasSubagent()
	// The user who asks for a change to the file itself wants more than ticks.
	isSubject := l.isRequestedFile(file) && slices.ContainsFunc(l.historyOf(file).edits, func(c transcript.FileChange) bool { return !strings.Contains(c.Old, "[ ]") })
	return worked && !isSubject && l.Asked.Deeds == 0 && len(subjectOf(message, file)) <= fewTerms
}

// toldToFollow reports whether the request, or the name of its slash command, is to carry something out.
func (l *Ledger) toldToFollow() bool {
	name := l.Request[0].Command
	if first, _, _ := strings.Cut(l.Request[0].Text, " "); strings.LastIndexAny(first, "/$") == 0 {
		name = first // as typed, where no host has expanded it
	}
	command := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/:._-$", r) })
	implements := slices.ContainsFunc(command, func(word string) bool {
		return slices.Contains([]string{"implement", "impl", "execute", "executing", "apply", "work", "dev", "build"}, word)
	})
	return implements || l.Asked.Has(request.Follows) && !l.Asked.Has(request.HandsOff)
}

// mayHoldPlan leaves out code, and the files that tell an agent how to work rather than what to do.
func mayHoldPlan(name string) bool {
	base := BaseName(name)
	return slices.Contains([]string{".md", ".mdx", ".txt", ".json", ".jsonl"}, path.Ext(base)) && !covers("checklists", name) &&
		!slices.Contains([]string{"readme.md", "claude.md", "agents.md", "gemini.md", "skill.md", "contributing.md", "package.json"}, base)
}

// workflowPlan is the task file of a workflow that finds the file for itself, as the agent's ticks show.
func (l *Ledger) workflowPlan() *followedPlan {
	const mostFiles = 4
	if !l.toldToFollow() {
		return nil
	}
	var files, tried []string
	for _, c := range l.Work.Changes {
		files = append(files, c.Path)
	}
	if l.hasSubagent() { // its ticks show only on disk
		for _, a := range l.Work.Actions {
			files = append(files, a.Call.Path)
		}
	}
	for _, file := range files {
		if !mayHoldPlan(file) || slices.Contains(tried, file) || len(tried) == mostFiles {
			continue
		}
		tried = append(tried, file)
		if p := l.planInFile(file); p != nil && p.ticking() {
			if _, scope := p.items.Within(p.scope); scope == plan.Whole && plan.CountsItems(l.Request[0].Expansion) {
				return nil
			}
			return p
		}
	}
	return nil
}

// issuePlan is the boxes of an issue that the request names by its number, and that the agent fetched.
func (l *Ledger) issuePlan() *followedPlan {
	if !l.Asked.Change || l.Asked.Question {
		return nil
	}
	for _, a := range l.Work.Actions {
		if a.Call.Tool == transcript.Edit || !strings.Contains(a.Call.Output, "[ ]") {
			continue
		}
		call := strings.ToLower(a.Call.Name + " " + a.Call.Command + " " + a.Call.Input)
		if !strings.Contains(call, "issue") {
			continue
		}
		asked, fetched := numbersIn(l.Request[0].Text), numbersIn(call)
		if n := slices.IndexFunc(asked, func(n string) bool { return slices.Contains(fetched, n) }); n >= 0 {
			scope := strings.ReplaceAll(l.wordsAfter(-1), "#"+asked[n], "") // it names no item of the issue
			items := plan.Parse(plan.IssueBody(a.Call.Output)).Marked()
			return &followedPlan{name: "the issue", pos: a.Call.ResultPos, items: items, now: items, scope: scope, foreign: true}
		}
	}
	return nil
}

func numbersIn(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// commandPlan is the steps of a slash command that is one short list. A longer one has branches and examples.
func (l *Ledger) commandPlan() *followedPlan {
	const mostBytes = 2000
	e := l.Request[0]
	if e.Expansion == "" || len(e.Expansion) > mostBytes {
		return nil
	}
	items := slices.DeleteFunc(plan.Parse(e.Expansion), func(it plan.Item) bool { return it.Role == plan.Step && it.ID == "" && !it.Declared })
	return &followedPlan{name: "the command " + Code(e.Command), pos: e.Pos, items: items, now: items, scope: l.wordsAfter(-1), loose: true, command: true}
}

// stateNow is how an item's box stands at the stop.
func (p *followedPlan) stateNow(it plan.Item) plan.State {
	for _, same := range [...]func(plan.Item) bool{
		func(now plan.Item) bool { return now.Text == it.Text && slices.Equal(now.Headings, it.Headings) },
		func(now plan.Item) bool {
			return strings.HasPrefix(now.Text, it.Text) || it.ID != "" && now.ID == it.ID
		},
	} {
		if i := slices.IndexFunc(p.now, same); i >= 0 {
			return p.now[i].State
		}
	}
	return plan.Unsure
}

// ticking reports whether the agent has ticked a box. Many never do, and then an open one says nothing.
func (p *followedPlan) ticking() bool {
	return slices.ContainsFunc(p.items.Remaining(), func(it plan.Item) bool { return p.stateNow(it) == plan.Done })
}
