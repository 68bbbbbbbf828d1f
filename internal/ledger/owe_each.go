package ledger

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

var recordID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["']id["']: ?["']?([\w-]+)|["']ids["']: ?\[([^]]*)`) })

// oweEach lists the things behind an "each" that is met by calls and not by edits:
// records that a filtered look returned, or the files of a folder that are to be read.
func (l *Ledger) oweEach() {
	if l.BigJob() || l.ChangedAfter(-1) || l.IsPlan() || l.Incomplete() || l.Asked.Count != nil || !l.isForAll() {
		return
	}
	ask := l.askForAll()
	for _, a := range l.Work.Actions {
		members := membersShownBy(a, ask)
		reached := l.reachedOneByOne(members, a.Event)
		if len(reached) == 0 {
			continue
		}
		for _, member := range members {
			i := Item{Kind: Each, Name: member, Ask: l.CiteRequest(ask), terms: request.Terms{strings.ToLower(member): {}}}
			switch stem := strings.TrimSuffix(strings.ToLower(member), path.Ext(member)); {
			case slices.Contains(reached, member):
				i = i.is(Met, "A call names it.")
			case strings.Contains(strings.ToLower(l.LastText), stem), l.Says(read.Waives|read.Blocked) != nil:
				i = i.is(Unknown, "The agent may have a reason for leaving it.")
			default:
				i = i.is(Open, "It was listed, and no later call names it.", Citation{a.Call.ResultPos, member, "listed by the agent's own look"})
				i.doubtIf(isRestricted(ask), "the request is only for some of them")
			}
			l.owe(i)
		}
		return
	}
}

// membersShownBy returns what a look listed, if it looked for just what ask speaks of.
func membersShownBy(a work.Action, ask string) (members []string) {
	if !a.ReadOnly || a.Call.Path != "" || request.TermsOf(a.Call.Command+" "+valuesIn(a.Call.Input)).In(strings.ToLower(ask)) == 0 {
		return nil
	}
	for _, m := range recordID().FindAllStringSubmatch(a.Call.Output, maxListed) {
		members = append(members, strings.FieldsFunc(m[1]+m[2], func(r rune) bool { return strings.ContainsRune(`"', `, r) })...)
	}
	if len(members) == 0 && strings.HasPrefix(a.Call.Command, "ls ") {
		members = filesListed(a.Call, "")
	}
	return slices.Compact(members[:min(len(members), maxListed)])
}

// valuesIn leaves out the names of a call's arguments.
func valuesIn(input string) string {
	var values []string
	for argument := range strings.SplitSeq(input, ",") {
		_, value, _ := strings.Cut(argument, ":")
		values = append(values, strings.Trim(value, `"{}[] `))
	}
	return strings.Join(values, " ")
}

// reachedOneByOne returns the members that calls after an event name, if those are all of one tool and name one each.
func (l *Ledger) reachedOneByOne(members []string, event int) (reached []string) {
	later := l.ActionsAfter(event)
	for _, a := range later {
		words := strings.FieldsFunc(a.Call.Input+" "+a.Call.Path, func(r rune) bool { return strings.ContainsRune(` "',:{}[]/`, r) })
		named := slices.DeleteFunc(slices.Clone(members), func(member string) bool { return !slices.Contains(words, path.Base(member)) })
		if len(named) != 1 || a.Call.Name != later[0].Call.Name || a.Call.Tool != transcript.OtherTool && a.Call.Path == "" {
			return nil
		}
		reached = append(reached, named[0])
	}
	return reached
}
