package ledger

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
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

// latestListing prefers a search for what is being replaced, whose last run shows what is left.
func (l *Ledger) latestListing() *listing {
	var shown *listing
	ask := l.askForAll()
	replaced, _ := l.exchangedNames(ask)
	forAll := !l.BigJob() && l.isForAll()
	forSet := forAll || len(numbersIn(ask)) > 0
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
		if searches && forAll {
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
