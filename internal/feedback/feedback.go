// Package feedback keeps the user's own corrections: nudges marked as wrong, and
// stops marked as missed. Each mark is a file of its own, so that no change needs a lock.
package feedback

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/atomicfile"
	"github.com/doneyet-dev/doneyet/internal/store"
)

const (
	version       = 1
	markExtension = ".json"
	caseExtension = ".case.jsonl"
)

// Strikes is how many wrong nudges make a check only warn in a project.
const Strikes = 2

// A Kind is what the user says of a decision.
type Kind string

// The kinds.
const (
	Wrong  Kind = "wrong"  // the agent was rightly stopping
	Missed Kind = "missed" // it was let go with work left
)

// A Mark is one correction.
type Mark struct {
	Version int  `json:"version"`
	Kind    Kind `json:"mark"`
	// Decision is the ID in the log.
	Decision string    `json:"decision"`
	Project  string    `json:"project"`
	Time     time.Time `json:"time"`
	// Check is the check that nudged wrongly, if one did.
	Check string `json:"check,omitempty"`
	// Reset means that the mark no longer counts against that check.
	Reset bool `json:"reset,omitzero"`
}

// A Book is all the marks in a state folder.
type Book struct{ dir string }

// In returns the book in doneyet's state folder.
func In(state string) Book { return Book{filepath.Join(state, "marks")} }

func (b Book) path(m Mark, extension string) string {
	return filepath.Join(b.dir, store.Digest(m.Project), m.Decision+extension)
}

// CaseFile is where the mark's case for eval is kept.
func (b Book) CaseFile(m Mark) string { return b.path(m, caseExtension) }

// Add keeps a mark and its case, in place of any other for that decision.
func (b Book) Add(m Mark, evalCase []byte) error {
	m.Version, m.Time = version, time.Now().UTC()
	if err := atomicfile.Write(b.CaseFile(m), evalCase); err != nil {
		return err
	}
	return b.write(m)
}

func (b Book) write(m Mark) error {
	data, err := json.Marshal(m, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return atomicfile.Write(b.path(m, markExtension), append(data, '\n'))
}

// Remove forgets a mark and its case.
func (b Book) Remove(m Mark) error {
	if err := os.Remove(b.CaseFile(m)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Remove(b.path(m, markExtension))
}

// Reset lets a check nudge again in a project, and keeps the cases. It returns how many marks had counted against it.
func (b Book) Reset(project, check string) (int, error) {
	marks, _ := b.Of(project) // one that can't be read counts against nothing
	against := marks.Against(check)
	for _, m := range against {
		m.Reset = true
		if err := b.write(m); err != nil {
			return 0, err
		}
	}
	return len(against), nil
}

// Marks are in the order in which they were made.
type Marks []Mark

// Of returns a project's marks. With an error come those that could be read.
func (b Book) Of(project string) (Marks, error) { return b.read(store.Digest(project)) }

// All is like Of for every project.
func (b Book) All() (Marks, error) { return b.read("*") }

func (b Book) read(folder string) (marks Marks, err error) {
	names, _ := fs.Glob(os.DirFS(b.dir), folder+"/[0-9a-f]*"+markExtension) // the pattern is well formed
	for _, name := range names {
		var m Mark
		path := filepath.Join(b.dir, name)
		data, readErr := os.ReadFile(path)
		if readErr != nil || json.Unmarshal(data, &m, jsontext.AllowInvalidUTF8(true)) != nil || m.Version != version || !store.IsIDPrefix(m.Decision) {
			err = errors.Join(err, fmt.Errorf("the mark in %s is damaged or from a newer release, and is passed over", path))
			continue
		}
		marks = append(marks, m)
	}
	slices.SortFunc(marks, func(a, b Mark) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Decision, b.Decision)) })
	return marks, err
}

// On returns the marks on the decisions whose ID begins with prefix.
func (ms Marks) On(prefix string) Marks {
	return ms.where(func(m Mark) bool { return strings.HasPrefix(m.Decision, prefix) })
}

// Only returns the marks of one kind.
func (ms Marks) Only(kind Kind) Marks { return ms.where(func(m Mark) bool { return m.Kind == kind }) }

// Against returns the marks that count against a check.
func (ms Marks) Against(check string) Marks {
	return ms.where(func(m Mark) bool { return m.Check == check && check != "" && !m.Reset })
}

// WarnOnly names the checks that these marks, of one project, keep from nudging.
func (ms Marks) WarnOnly() []string {
	var checks []string
	for _, m := range ms {
		if !slices.Contains(checks, m.Check) && len(ms.Against(m.Check)) >= Strikes {
			checks = append(checks, m.Check)
		}
	}
	return checks
}

// A Summary is what one project's marks come to.
type Summary struct {
	Project  string   `json:"project"`
	Wrong    int      `json:"wrong"`
	Missed   int      `json:"missed"`
	WarnOnly []string `json:"warn_only"`
}

// Summaries sums up the marks of each project.
func (ms Marks) Summaries() []Summary {
	var summaries []Summary
	for _, m := range ms {
		if !slices.ContainsFunc(summaries, func(s Summary) bool { return s.Project == m.Project }) {
			own := ms.where(func(other Mark) bool { return other.Project == m.Project })
			summaries = append(summaries, Summary{m.Project, len(own.Only(Wrong)), len(own.Only(Missed)), own.WarnOnly()})
		}
	}
	return summaries
}

func (ms Marks) where(keep func(Mark) bool) Marks {
	return slices.DeleteFunc(slices.Clone(ms), func(m Mark) bool { return !keep(m) })
}
