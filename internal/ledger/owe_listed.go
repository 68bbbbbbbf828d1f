package ledger

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// maxListed is the length of the longest listing that is taken for a set of files to work on.
const maxListed = 200

// A listing is the files that one of the agent's own looks showed.
type listing struct {
	work.Action
	files []string
	// sought is the name that a search was for, if the agent has been taking that name out.
	sought string
	// searched means that the files hold something, which need not be what is to change.
	searched bool
}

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
	// "Rename a to b" is for every use, unless it says where.
	_, replacements := l.exchangedNames(l.askForAll())
	saysWhere := len(plan.Paths(l.wordsAfter(-1))) > 0 || strings.Contains(l.askForAll(), " in ")
	// A plain word that is only taken out has other uses, which are to stay.
	qualified := strings.Contains(l.askForAll(), "."+found.sought) || strings.Contains(l.askForAll(), "/"+found.sought)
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

// latestListing prefers a search for what is being replaced, whose last run shows what is left.
func (l *Ledger) latestListing() *listing {
	var shown *listing
	replaced, _ := l.exchangedNames(l.askForAll())
	forSet := !l.BigJob() && l.isForAll() || len(numbersIn(l.askForAll())) > 0
	if !forSet && len(replaced) == 0 {
		return nil
	}
	for _, a := range slices.Backward(l.Work.Actions) {
		if !a.ReadOnly && !l.IsCheckRun(a) || a.Call.Path != "" || a.Call.Tool != transcript.Look && a.Call.Tool != transcript.Shell {
			continue
		}
		call := strings.ReplaceAll(a.Call.Command+" "+a.Call.Input, `\`, "")
		words := strings.FieldsFunc(strings.ToLower(a.Call.Name+" "+a.Call.Command), func(r rune) bool { return !unicode.IsLetter(r) })
		searches := slices.ContainsFunc(words, func(w string) bool { return slices.Contains([]string{"grep", "rg", "ag", "search"}, w) })
		sought := replaced
		if searches && forSet {
			sought, _ = l.exchangedNames(call) // "migrate them all" need not say from what
		}
		if i := slices.IndexFunc(sought, func(name string) bool { return strings.Contains(call, name) }); searches && i >= 0 {
			return &listing{a, filesListed(a.Call, sought[i]), sought[i], true}
		}
		if shown != nil || !forSet || !a.ReadOnly || slices.Contains(words, "git") {
			continue
		}
		if files := filesListed(a.Call, ""); l.changesFollow(a.Event, files) {
			shown = &listing{Action: a, files: files, searched: searches}
		}
	}
	return shown
}

// exchangedNames are the words of a text that most of the agent's edits take out of files, longest first, and those that most put in.
func (l *Ledger) exchangedNames(of string) (out, in []string) {
	const shortest, mostWords = 4, 60
	var edits []transcript.FileChange
	for _, a := range l.Work.Actions[:min(len(l.Work.Actions), maxSearched)] {
		edits = append(edits, a.Call.Changes...)
	}
	if len(edits) == 0 {
		return nil, nil
	}
	words := strings.FieldsFunc(of, func(r rune) bool {
		return r > unicode.MaxASCII || unicode.IsSpace(r) || strings.ContainsRune("`'\",()", r)
	})
	for _, word := range words[:min(len(words), mostWords)] {
		// Of "datetime.utcnow" or "io/ioutil", the code and the search may have only the end.
		word, balance := strings.TrimRight(word, ".:;!?"), 0
		word = word[strings.LastIndexAny(word, "./")+1:]
		if len(word) < shortest {
			continue
		}
		for _, c := range edits {
			balance += cmp.Compare(strings.Count(c.Old, word), strings.Count(c.New, word))
		}
		switch {
		case balance > 0 && 2*balance >= len(edits):
			out = append(out, word)
		case balance < 0 && -2*balance >= len(edits):
			in = append(in, word)
		}
	}
	slices.SortStableFunc(out, func(a, b string) int { return len(b) - len(a) })
	return out, in
}

func (l *Ledger) isForAll() bool { return l.Asked.Has(request.Everything) || saysAll(l.askForAll()) }

// saysAll looks for the word itself. That alone proves little, so the work must show a set too.
func saysAll(words string) bool {
	words = strings.ToLower(words)
	spaced := slices.ContainsFunc(strings.FieldsFunc(words, func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool {
		return strings.Contains(" all every each everywhere everything alle allen jede jeder jedem todos todas cada tous toutes chaque все всех 모든 모두 ", " "+word+" ")
	})
	return spaced || slices.ContainsFunc([]string{"所有", "全部", "每个", "每個", "すべて", "全て"}, func(word string) bool { return strings.Contains(words, word) })
}

// askForAll is the user's words that ask for all of something, or for a number of things.
func (l *Ledger) askForAll() string {
	all := l.Asked.Want(request.Everything)
	for _, p := range slices.Backward(l.Asked.Parts) {
		if all != nil && strings.Contains(all.Quote, p.Quote) {
			return all.Quote
		}
		if saysAll(p.Quote) {
			return p.Quote
		}
	}
	if nearest := l.Nearest(nil); nearest != "" {
		return nearest
	}
	sentences := prose.Split(text.Tail(l.Request[0].Text, questionBytes))
	if len(sentences) == 0 {
		return ""
	}
	return sentences[len(sentences)-1].Text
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

// filesListed reads an output whose lines each begin or end with a file. Any other gives none.
func filesListed(call *transcript.Call, sought string) (files []string) {
	others := 0
	seeksName := sought != "" && !strings.ContainsFunc(sought, text.EndsName)
	for line := range strings.Lines(call.Output) {
		name, match, matched := strings.Cut(strings.TrimSpace(line), ":")
		if seeksName && strings.Contains(match, sought) && !slices.Contains(strings.FieldsFunc(match, text.EndsName), sought) {
			continue // a search for "fetch_user" also finds "fetch_user_list"
		}
		if strings.HasPrefix(line, "-r") {
			name, matched = line, false // "ls -l" has a colon in the time
		}
		named := plan.Paths(name)
		if len(named) == 0 || matched && strings.Contains(name, " ") {
			others++
		}
		for _, file := range named {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
		if len(files) > maxListed {
			return nil
		}
	}
	if others > 2+len(files) {
		return nil
	}
	return files
}

func (l *Ledger) changesFollow(event int, files []string) bool {
	return len(files) > 1 && slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool {
		return c.Event > event && slices.ContainsFunc(files, func(file string) bool { return SamePath(c.Path, file) })
	})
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

// isRestricted reports whether words such as "all files that lack one" may leave some out.
func isRestricted(ask string) bool {
	return slices.ContainsFunc([]string{" that ", " which ", " where ", " missing ", " without ", " except ", " if ", " than "}, func(word string) bool {
		return strings.Contains(ask, word)
	})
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
