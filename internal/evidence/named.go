package evidence

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// namedFiles is the base names of the files that the request mentions.
func namedFiles(request []transcript.Event) []string {
	const most = 32
	var names []string
	for _, e := range request {
		for _, name := range fileNames(e.Text + " " + e.Expansion) {
			if len(names) < most && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// fileNames is the words of s that have an extension, without their directories.
func fileNames(s string) []string {
	words := strings.FieldsFunc(s, func(r rune) bool {
		return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	})
	for i, word := range words {
		words[i] = strings.TrimRight(word, ".")
	}
	return slices.DeleteFunc(words, func(word string) bool { return path.Ext(word) == "" })
}

// briefs is the first reading of each document that the request names, since
// "implement plan.md" says nothing without it.
func (s *sheet) briefs() []int {
	unread := slices.DeleteFunc(slices.Clone(s.named), func(name string) bool {
		return !slices.Contains([]string{".md", ".mdx", ".rst", ".adoc", ".txt"}, strings.ToLower(path.Ext(name)))
	})
	var steps []int
	for i := s.start; i < len(s.events) && len(unread) > 0; i++ {
		c := s.events[i].Call
		if !s.marks[i].readOnly || c.Outcome == transcript.Failed || c.Output == "" {
			continue
		}
		read, before := fileNames(c.Path+" "+c.Command), len(unread)
		unread = slices.DeleteFunc(unread, func(name string) bool { return slices.Contains(read, name) })
		if len(unread) < before {
			steps = append(steps, i)
		}
	}
	return steps
}

// deliverables is the last change to each file that the request names.
func (s *sheet) deliverables() []int {
	changes := slices.DeleteFunc(slices.Clone(s.facts.Work.Changes), func(c work.Change) bool {
		return c.Failed || !slices.Contains(s.named, c.Path[strings.LastIndexAny(c.Path, `/\`)+1:])
	})
	return lastOfEach(s, changes, func(c work.Change) (string, int) { return c.Path, c.Event })
}
