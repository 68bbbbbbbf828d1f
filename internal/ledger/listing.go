package ledger

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// maxListed is the length of the longest listing that is taken for a set to work on.
const maxListed = 200

// A listing is the files or records that one of the agent's own looks showed.
type listing struct {
	work.Action
	members []string
	// reached is the members that the agent has got to.
	reached []string
	// sought is the name that a search was for, if the agent has been taking that name out.
	sought string
}

// listingFor finds the look that shows the set which ask speaks of. Best is the last
// search for what is being replaced, since all that it finds is still to change.
func (l *Ledger) listingFor(ask string) (shown *listing) {
	actions := l.Work.Actions
	for _, a := range slices.Backward(actions[max(0, len(actions)-maxSearched):]) {
		if !a.ReadOnly && !l.IsCheckRun(a) || a.Call.Path != "" {
			continue
		}
		call := strings.ReplaceAll(a.Call.Command+" "+valuesIn(a.Call.Input), `\`, "")
		for _, name := range namesSought(a, call) {
			if l.takesOut(name) {
				files := filesListed(a.Call, name)
				return &listing{a, files, l.reachedOf(files, a), name}
			}
		}
		if shown == nil && a.ReadOnly && !l.BigJob() && !strings.HasPrefix(call, "git ") {
			shown = l.setShownBy(a, request.TermsOf(call).In(fromAllOn(ask)) > 0)
		}
	}
	return shown
}

// setShownBy takes a look for the set if it looked for what the request names, or if the agent got to most of what it showed.
func (l *Ledger) setShownBy(look work.Action, named bool) *listing {
	const several = 3
	members := membersShownBy(look.Call)
	reached := l.reachedOf(members, look)
	// A search shows where something is used, and one edit may serve every use.
	begun := len(reached) > 1 || len(reached) == 1 && !isSearch(look)
	if named && begun || len(reached) >= several && 2*len(reached) > len(members) {
		return &listing{Action: look, members: members, reached: reached}
	}
	return nil
}

func isSearch(a work.Action) bool {
	words := strings.FieldsFunc(strings.ToLower(a.Call.Name+" "+a.Call.Command), func(r rune) bool { return !unicode.IsLetter(r) })
	return a.Call.Tool != transcript.OtherTool && slices.ContainsFunc(words, func(w string) bool { return slices.Contains([]string{"grep", "rg", "ag", "search"}, w) })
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

var recordID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["']id["']: ?["']?([\w-]+)|["']ids["']: ?\[([^]]*)`) })

// namesSought are the words of a search, longest first. Of "datetime.utcnow" or "io/ioutil", the code may have only the end.
func namesSought(a work.Action, call string) (names []string) {
	const shortest, mostWords = 4, 20
	if !isSearch(a) {
		return nil
	}
	words := strings.FieldsFunc(call, func(r rune) bool {
		return r > unicode.MaxASCII || unicode.IsSpace(r) || strings.ContainsRune("`'\",()", r)
	})
	for _, word := range words[:min(len(words), mostWords)] {
		word = strings.TrimRight(word, ".:;!?")
		if word = word[strings.LastIndexAny(word, "./")+1:]; len(word) >= shortest && !slices.Contains(names, word) {
			names = append(names, word)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	return names
}

// takesOut reports whether most of the agent's edits take a word out of a file.
func (l *Ledger) takesOut(word string) bool {
	edits, removals := l.Work.Changes[:min(len(l.Work.Changes), maxSearched)], 0
	for _, c := range edits {
		if before := strings.Count(c.Old, word); before > 0 && before > strings.Count(c.New, word) {
			removals++
		}
	}
	return 2*removals >= max(1, len(edits))
}

// membersShownBy returns the ids of the records in an output, or else its files.
func membersShownBy(call *transcript.Call) (ids []string) {
	for _, m := range recordID().FindAllStringSubmatch(call.Output, maxListed) {
		ids = append(ids, strings.FieldsFunc(m[1]+m[2], func(r rune) bool { return strings.ContainsRune(`"', `, r) })...)
	}
	if len(ids) == 0 {
		return filesListed(call, "")
	}
	return slices.Compact(ids[:min(len(ids), maxListed)])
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

// reachedOf returns the members that the agent changed. In a job with no edits, it returns
// those that the calls after a look name, if these are all of one tool and name one each.
func (l *Ledger) reachedOf(members []string, look work.Action) (reached []string) {
	if l.ChangedAfter(-1) {
		return slices.DeleteFunc(slices.Clone(members), func(file string) bool { return !l.changedFile(file) })
	}
	later := l.ActionsAfter(look.Event)
	for _, a := range later {
		words := strings.FieldsFunc(a.Call.Input+" "+a.Call.Path, func(r rune) bool { return strings.ContainsRune(` "',:{}[]/`, r) })
		named := slices.DeleteFunc(slices.Clone(members), func(member string) bool { return !slices.Contains(words, path.Base(member)) })
		if len(named) != 1 || a.Call.Name != later[0].Call.Name {
			return nil
		}
		reached = append(reached, named[0])
	}
	return reached
}
