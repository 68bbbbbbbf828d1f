package ledger

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/work"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// oweListed lists the files behind an "all" in the request, as the agent's own listing or search showed them.
func (l *Ledger) oweListed() {
	if !l.Asked.Change || !l.ChangedAfter(-1) || l.IsPlan() {
		return
	}
	found := l.latestListing()
	if found == nil {
		return
	}
	files := slices.DeleteFunc(slices.Clone(found.files), func(file string) bool { return !l.isLikeThoseChanged(file, found) })
	counted := len(files) > 2 && slices.Contains(numbersIn(l.askForAll()), strconv.Itoa(len(files))) && l.changedOnly(files)
	if !counted && !l.standsForAll(found, files) {
		return
	}
	left := slices.DeleteFunc(slices.Clone(files), l.changedFile)
	for _, file := range files {
		i := l.listedItem(file, found)
		i.doubtIf(len(left) == 1 && !counted && len(files) > 3, "it may be the one that has to stay as it is")
		l.owe(i)
	}
}

// standsForAll reports whether the files are the set that the request is about.
func (l *Ledger) standsForAll(found *listing, files []string) bool {
	const fewOrders = 3
	all := l.isForAll()
	switch {
	case l.Asked.Count != nil, !l.changedOnly(files), len(l.Orders()) > fewOrders:
		return false
	case found.sought == "":
		return all && !l.BigJob() && (!found.searched && l.namesFolderOf(files) || l.changedMostAlike(files))
	}
	ask := l.askForAll()
	// "Rename a to b" is for every use, unless it says where.
	_, replacements := l.exchangedNames(ask)
	saysWhere := len(plan.Paths(l.wordsAfter(-1))) > 0 || strings.Contains(ask, " in ")
	// A plain word that is only taken out has other uses, which are to stay.
	qualified := strings.Contains(ask, "."+found.sought) || strings.Contains(ask, "/"+found.sought)
	plainWord := strings.Trim(found.sought[1:], "abcdefghijklmnopqrstuvwxyz") == "" && !qualified
	return all && (len(replacements) > 0 || !plainWord) || len(replacements) > 0 && len(l.Orders()) == 1 && !saysWhere
}

// changedMostAlike reports whether the agent replaced the same text in most of the files, and in several.
func (l *Ledger) changedMostAlike(files []string) bool {
	const several = 3
	alike, most := map[string]int{}, 0
	for _, a := range l.Work.Actions {
		for _, c := range a.Call.Changes {
			if c.Old != "" {
				alike[c.Old]++
				most = max(most, alike[c.Old])
			}
		}
	}
	return most >= several && 2*most > len(files)
}

// changedOnly reports whether the changes to code are nearly all in these files.
func (l *Ledger) changedOnly(files []string) bool {
	among, all := 0, 0
	for _, c := range l.Work.Changes {
		if slices.ContainsFunc(files, func(file string) bool { return SamePath(c.Path, file) }) {
			among++
		} else if !c.Relevant {
			continue
		}
		all++
	}
	return among > 0 && 3*among >= 2*all
}

func (l *Ledger) changedFile(file string) bool {
	return slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool { return !c.Failed && SamePath(c.Path, file) })
}

// isLikeThoseChanged leaves out what a listing shows besides: files of other types, indexes, and those set aside by the user.
func (l *Ledger) isLikeThoseChanged(file string, found *listing) bool {
	if l.changedFile(file) {
		return true
	}
	stem, _, _ := strings.Cut(BaseName(file), ".")
	isIndex := found.sought == "" && slices.Contains([]string{"readme", "changelog", "index", "__init__", "mod", "template"}, stem)
	definesIt := len(stem) > 3 && strings.Contains(strings.ToLower(found.sought), stem)
	hasNamesake := slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool { return BaseName(c.Path) == BaseName(file) })
	singledOut := strings.Contains(strings.ToLower(l.wordsAfter(-1)), BaseName(file)) || len(request.TermsOf(file).Shared(l.Asked.RuledOut)) > 0
	if !hasNamesake && (isIndex || definesIt || singledOut) {
		return false
	}
	return slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool {
		return path.Ext(c.Path) == path.Ext(file) && c.Test == work.IsTest(file) && l.sharesNamedFolders(c.Path, file)
	})
}

// sharesNamedFolders reports whether file lies in each folder of changed's that the request names.
func (l *Ledger) sharesNamedFolders(changed, file string) bool {
	if !strings.Contains(file, "/") {
		return true
	}
	return !slices.ContainsFunc(strings.Fields(l.Request[0].Text), func(word string) bool {
		folder := strings.Trim(word, "`'\".,:;")
		return len(folder) > 2 && covers(folder, changed) && !covers(folder, file)
	})
}

// namesFolderOf reports whether the request speaks of the folder that holds the changed files, or of their common name.
func (l *Ledger) namesFolderOf(files []string) bool {
	return slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool {
		listed := slices.ContainsFunc(files, func(file string) bool { return SamePath(c.Path, file) })
		namesakes := !slices.ContainsFunc(files, func(file string) bool { return BaseName(file) != BaseName(c.Path) })
		name := path.Base(path.Dir(cleanPath(c.Path)))
		if namesakes {
			name = BaseName(c.Path)
		}
		return listed && request.TermsOf(name).In(strings.ToLower(l.askForAll())) > 0
	})
}

func (l *Ledger) listedItem(file string, found *listing) Item {
	i := Item{Kind: Listed, Name: file, Path: file, terms: request.Terms{BaseName(file): {}}, Ask: l.CiteRequest(l.askForAll())}
	shown := Citation{found.Call.ResultPos, file, "listed by the agent's own look"}
	if l.changedFile(file) {
		return i.is(Met, "It was changed.")
	}
	f := l.Workspace.Content(l.Workspace.Find(file))
	onDisk := found.sought != "" && f.Presence == workspace.Present
	switch {
	case onDisk && !strings.Contains(f.Text, found.sought):
		return i.is(Met, Code(found.sought)+" is no longer in it.")
	case !onDisk && l.mayHaveEditedInBulk(found.Event):
		return i.is(Unknown, "A script or a subagent may have changed it.")
	case strings.Contains(l.Reported(), BaseName(file)), l.Excused(i.terms):
		return i.is(Unknown, "The agent gives a reason for leaving it.")
	}
	i = i.is(Open, "It was listed, and never changed.", shown)
	i.doubtIf(found.sought == "" && (l.lookedAt(BaseName(file)) || l.lookedInto(found)), "the agent may have found no change needed")
	i.doubtIf(found.sought == "" && isRestricted(i.Ask.Quote), "the request is only for some of them")
	return i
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
		return a.ReadOnly && a.Call.Path == "" && slices.ContainsFunc(found.files, func(file string) bool { return strings.Contains(seen, path.Base(file)) })
	})
}
