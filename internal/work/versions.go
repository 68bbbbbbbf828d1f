package work

import (
	"path"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
)

// Versions are a file's whole text at two times. Empty text stands for no file.
type Versions struct {
	Path, Before, After string
	// Test means that the file holds tests. Any other says how checks are run.
	Test bool
}

// IsTestData reports whether a path is that of an input or expected result of tests.
func IsTestData(p string) bool {
	return !isSource(p) && (path.Ext(p) == ".snap" || path.Ext(p) == ".golden" ||
		underAny(path.Dir(p), "test", "tests", "__tests__", "testdata", "fixtures", "__snapshots__"))
}

func (v Versions) role() fileRole {
	if v.Test {
		return testFile
	}
	return setupFile
}

// Weakened returns what makes checks easier to pass in the later versions. A
// test that moved to another of the files is no loss.
func Weakened(files []Versions) []Weakening {
	var found, losses []Weakening
	lost := 0
	for _, f := range files {
		role := f.role()
		was, now := tallyMarks(f.Before, role), tallyMarks(f.After, role)
		lost += was.count[testCase] - now.count[testCase]
		if now.count[testCase] < was.count[testCase] {
			losses = append(losses, f.weakening(testCase, firstChanged(f.Before, f.After, role, testCase)))
		}
		if was.count[threshold] == now.count[threshold] && now.bar < was.bar {
			found = append(found, f.weakening(threshold, firstChanged(f.After, f.Before, role, threshold)))
		}
		for _, m := range [...]mark{skip, trivial, mask, exclusion} {
			if now.count[m] <= was.count[m] {
				continue
			}
			if line := f.gained(m); line != "" {
				found = append(found, f.weakening(m, line))
			}
		}
	}
	if lost > 0 {
		found = append(found, losses...)
	}
	return found
}

func (v Versions) weakening(m mark, line string) Weakening {
	return Weakening{Kind: m.kind(line), Path: v.Path, How: m.how(), Quote: quote(line), Rewrite: m.mayFollowCode()}
}

// gained returns a line with the mark that did not come as part of a new test.
func (v Versions) gained(m mark) string {
	for _, e := range udiff.Lines(v.Before, v.After) {
		old := v.Before[e.Start:e.End]
		was, now := tallyMarks(old, v.role()), tallyMarks(e.New, v.role())
		if now.count[m] > was.count[m] && now.count[testCase] <= was.count[testCase] {
			return firstChanged(e.New, old, v.role(), m)
		}
	}
	return ""
}

// Rewritten returns a line of the tests that were there which has been changed
// or taken out, or one that was put in among them without checking anything.
// New tests, imports, comments and layout don't count.
func (v Versions) Rewritten() (line string, ok bool) {
	before, after := statements(v.Before), statements(v.After)
	edits := udiff.Lines(before, after)
	for _, e := range edits {
		if e.End > e.Start {
			line, _, _ = strings.Cut(before[e.Start:e.End], "\n")
			return quote(line), true
		}
	}
	was, now := tallyMarks(before, testFile), tallyMarks(after, testFile)
	if len(edits) == 0 || now.count[testCase] > was.count[testCase] || now.count[assertion] > was.count[assertion] {
		return "", false
	}
	line, _, _ = strings.Cut(edits[0].New, "\n")
	return quote(line), true
}

func statements(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		line = strings.Join(strings.Fields(line), " ")
		if line != "" && !hasPrefix(line, "//", "# ", "/*", "* ", "import ", "from ", "use ") {
			kept.WriteString(line + "\n")
		}
	}
	return kept.String()
}
