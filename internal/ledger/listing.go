package ledger

import (
	"path"
	"regexp"
	"slices"
	"strconv"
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

// listingFor finds the last look that shows the set which ask speaks of. Agents list more
// than they are to work on, so the request's own words must tie the look to the set.
func (l *Ledger) listingFor(ask string) (shown *listing) {
	actions, set := l.Work.Actions, fromAllOn(ask)
	replaced := l.takenOut(ask)
	for _, a := range slices.Backward(actions[max(0, len(actions)-maxSearched):]) {
		if !a.ReadOnly && !l.IsCheckRun(a) || a.Call.Path != "" {
			continue
		}
		call := strings.ReplaceAll(a.Call.Command+" "+valuesIn(a.Call.Input), `\`, "")
		if !isSearch(a) || !l.ChangedAfter(-1) {
			if shown == nil && a.ReadOnly && !l.BigJob() && !strings.HasPrefix(call, "git ") {
				shown = l.plainListing(a, call, ask, set)
			}
			continue
		}
		if sought := l.soughtBy(a, call, set, replaced); sought != "" {
			files := filesListed(a.Call, sought)
			return &listing{a, files, l.reachedOf(files, a), sought}
		}
	}
	return shown
}

// soughtBy is the name that the agent is replacing, if a search was for that name or a part of it.
func (l *Ledger) soughtBy(search work.Action, call, set, replaced string) string {
	firstFile, _, _ := strings.Cut(text.Head(search.Call.Output, nameBytes), ":")
	switch {
	case request.TermsOf("`"+replaced+"`").In(strings.ToLower(call)) > 0:
		return replaced
	case request.TermsOf(set).In(strings.ToLower(call+firstFile)) > 0:
		return l.takenOut(call) // "migrate all components" need not say from what
	}
	return ""
}

// plainListing takes a look for the set where the agent has begun on it, and it is
// of just what the request names: "every workflow", and not "every slow workflow".
func (l *Ledger) plainListing(look work.Action, call, ask, set string) *listing {
	members := membersShownBy(look.Call)
	reached := l.reachedOf(members, look)
	noun := setNoun(set)
	named := noun.In(strings.ToLower(call)) > 0 || slices.Contains(numbersIn(ask), strconv.Itoa(len(members)))
	if !l.ChangedAfter(-1) { // a look's arguments narrow it, unless the request has no more to say
		named = request.TermsOf(call).In(set) > 0 || len(request.TermsOf(set)) == 1 && noun.In(look.Call.Name) > 0
	}
	// One edit may serve them all.
	if !named || len(reached) == 0 || l.ChangedAfter(-1) && (len(reached) == 1 || work.IsTest(reached[0])) {
		return nil
	}
	return &listing{Action: look, members: members, reached: reached}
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

// takenOut is the longest word of a text that most of the agent's edits take out of a file, or "".
// Of "datetime.utcnow" or "io/ioutil" it is the end, which is all that a search may have.
func (l *Ledger) takenOut(of string) (longest string) {
	const shortest, mostWords = 4, 60
	edits := l.Work.Changes[:min(len(l.Work.Changes), maxSearched)]
	words := strings.FieldsFunc(of, func(r rune) bool {
		return r > unicode.MaxASCII || unicode.IsSpace(r) || strings.ContainsRune("`'\",()", r)
	})
	for _, word := range words[:min(len(words), mostWords)] {
		word = strings.TrimRight(word, ".:;!?")
		if end := word[strings.LastIndexAny(word, "./")+1:]; len(end) >= shortest {
			word = end
		}
		if len(word) < max(shortest, len(longest)+1) {
			continue
		}
		removals := 0
		for _, c := range edits {
			if before := strings.Count(c.Old, word); before > 0 && before > strings.Count(c.New, word) {
				removals++
			}
		}
		if 2*removals >= max(1, len(edits)) {
			longest = word
		}
	}
	return longest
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
	for line := range strings.Lines(call.Output) {
		name, match, matched := strings.Cut(strings.TrimSpace(line), ":")
		switch {
		case strings.HasPrefix(line, "-r"), name == "File": // "ls -l" has a colon in the time, and Gemini CLI a label
			name, matched = line, false
		case name == "---", strings.Trim(name, "0123456789") == "L", matched && !holdsName(match, sought):
			continue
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

// holdsName does not take "fetch_user_list" for "fetch_user", as a search does.
func holdsName(content, name string) bool {
	isOneWord := name != "" && !strings.ContainsFunc(name, text.EndsName)
	return strings.Contains(content, name) && (!isOneWord || slices.Contains(strings.FieldsFunc(content, text.EndsName), name))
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
