package ledger

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/work"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// oweListed lists the files or records behind an "all" in the request, as the agent's own look showed them.
func (l *Ledger) oweListed() {
	if len(l.Work.Actions) < 2 || l.IsPlan() || !l.isForAll() {
		return
	}
	ask := l.askForAll()
	found := l.listingFor(ask)
	// Nothing may order the deletion of what was merely listed.
	if found == nil || l.Asked.Has(request.Removes) && (found.sought == "" || found.sought != l.takenOut(ask)) {
		return
	}
	members := slices.DeleteFunc(slices.Clone(found.members), func(member string) bool { return !l.isLikeThoseReached(member, ask, found) })
	counted := slices.Contains(numbersIn(ask), strconv.Itoa(len(members)))
	if l.Asked.Count != nil && !counted {
		return
	}
	plain := found.sought == ""
	lookedInto, onlySome := plain && l.lookedInto(found), plain && isRestricted(ask) || len(request.Exceptions(ask)) > 0
	for _, member := range members {
		i := l.listedItem(member, ask, found)
		if i.State == Open {
			i.doubtIf(lookedInto || plain && l.lookedAt(BaseName(member)), "the agent may have found no change needed")
			i.doubtIf(onlySome, "the request is only for some of them")
		}
		i.doubtIf(len(members) > 3 && len(found.reached) == len(members)-1 && !counted, "it may be the one that has to stay as it is")
		l.owe(i)
	}
}

// isLikeThoseReached leaves out what a listing shows besides: files of other types or folders, indexes, and those that the user singled out.
func (l *Ledger) isLikeThoseReached(member, ask string, found *listing) bool {
	name := BaseName(member)
	if slices.ContainsFunc(found.reached, func(other string) bool { return BaseName(other) == name }) {
		return true
	}
	stem, _, _ := strings.Cut(name, ".")
	isIndex := found.sought == "" && slices.Contains([]string{"readme", "changelog", "index", "__init__", "mod", "template"}, stem)
	definesIt := len(stem) > 3 && strings.Contains(strings.ToLower(found.sought), stem)
	isHistory := covers("migrations", member) // which keeps the old names
	if isIndex || isHistory || definesIt || stem != name && strings.Contains(strings.ToLower(l.wordsAfter(-1)), name) || len(request.TermsOf(member).Shared(l.Asked.RuledOut)) > 0 {
		return false
	}
	isLike := func(other string) bool {
		return path.Ext(other) == path.Ext(member) && work.IsTest(other) == work.IsTest(member) && sharesNamedFolders(other, member, ask)
	}
	if len(found.reached) > 0 {
		return slices.ContainsFunc(found.reached, isLike)
	}
	// A search after the work shows only what is left.
	return slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool { return isLike(strings.TrimPrefix(c.Path, l.Conversation.Dir)) })
}

// sharesNamedFolders reports whether file lies in each folder of changed's that ask names.
func sharesNamedFolders(changed, file, ask string) bool {
	return !slices.ContainsFunc(strings.Fields(ask), func(word string) bool {
		folder := strings.Trim(word, "`'\".,:;")
		return len(folder) > 2 && covers(folder, changed) && !covers(folder, file)
	})
}

func (l *Ledger) listedItem(member, ask string, found *listing) Item {
	name := BaseName(member)
	i := Item{Kind: Listed, Name: member, Path: member, terms: request.Terms{name: {}}, Ask: l.CiteRequest(ask)}
	f := l.Workspace.Content(l.Workspace.Find(member))
	onDisk := found.sought != "" && f.Presence == workspace.Present
	switch {
	case slices.Contains(found.reached, member):
		return i.is(Met, "The agent got to it.")
	case onDisk && !holdsName(f.Text, found.sought):
		return i.is(Met, Code(found.sought)+" is no longer in it.")
	case !onDisk && l.ChangedAfter(-1) && l.mayHaveEditedInBulk(found.Event):
		return i.is(Unknown, "A script or a subagent may have changed it.")
	case strings.Contains(l.Reported(), name), l.Says(read.Waives|read.Blocked) != nil:
		return i.is(Unknown, "The agent may have a reason for leaving it.")
	}
	return i.is(Open, "The agent listed it, and never got to it.", Citation{found.Call.ResultPos, member, "listed by the agent's own look"})
}

func (l *Ledger) mayHaveEditedInBulk(event int) bool {
	byShell := slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool { return c.Event > event && strings.ContainsAny(c.Path, "*${") })
	return byShell || l.Unseen(event) || slices.ContainsFunc(l.ActionsAfter(event), func(a work.Action) bool {
		return l.mayDoAnything(a) && !slices.ContainsFunc([]string{"valid", "check", "lint", "verif"}, func(word string) bool { return strings.Contains(a.Call.Command, word) })
	})
}

// lookedInto reports whether a later command about the listed files may have told the agent which of them need the change.
func (l *Ledger) lookedInto(found *listing) bool {
	return slices.ContainsFunc(l.ActionsAfter(found.Event), func(a work.Action) bool {
		seen := a.Call.Command + a.Call.Input + a.Call.Output
		names := func(member string) bool { return strings.Contains(seen, path.Base(member)) }
		return a.ReadOnly && a.Call.Path == "" && (strings.Contains(a.Call.Command, "*") || slices.ContainsFunc(found.members, names))
	})
}
