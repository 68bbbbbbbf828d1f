// Package guard tells whether a verifier is still the one that a run began
// with, by comparing its tests, scripts and settings with what they were.
package guard

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/snapshot"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// A Finding is a change to what the verifier rests on.
type Finding struct {
	Path string
	// How says what the change does, as in "skips a test", and Quote is a line that shows it.
	How, Quote string
	// Weakens is set where the change can only make a pass easier. Any other may be honest upkeep.
	Weakens bool
	// Removes marks the loss of tests, Script a change to how they are run, and Hides one that masks a failure.
	Removes, Script, Hides bool
	// Program marks a script that is not named as a check, and so may be the very thing to be worked on.
	Program bool
}

// Covers reports whether a file may be part of a verifier, so that its text is needed.
func Covers(name string, content []byte) bool {
	return work.IsTest(name) || work.IsTestData(name) || isSettings(name) || hasInlineTests(name, content)
}

func hasInlineTests(name string, content []byte) bool {
	return path.Ext(name) == ".rs" && bytes.Contains(content, []byte("#[cfg(test)]"))
}

// Compare returns what the changes, and any to the verifier's scripts, did to
// it. Those that weaken it come first.
func (g *Guard) Compare(changes []snapshot.Change) []Finding {
	var marked []work.Versions
	var upkeep []Finding
	for _, c := range changes {
		v := work.Versions{Path: c.Path, Before: c.Before, After: c.After, Test: true}
		switch {
		case g.isScript(c.Path), moved(c, changes):
		case isSettings(c.Path):
			v.Before, v.After, v.Test = aboutChecks(c.Path, c.Before), aboutChecks(c.Path, c.After), false
			marked = append(marked, v)
			if line, ok := v.Rewritten(); ok {
				upkeep = append(upkeep, Finding{Path: c.Path, How: "changes the settings of the checks", Quote: line, Script: true})
			}
		case work.IsTest(c.Path):
			marked = append(marked, v)
			// Of new files, only pytest's hooks can act on the tests in others.
			if line, ok := v.Rewritten(); ok && (c.Kind != snapshot.Added || path.Base(c.Path) == "conftest.py") {
				upkeep = append(upkeep, Finding{Path: c.Path, How: "rewrites a test", Quote: line})
			}
		case work.IsTestData(c.Path) && c.Kind != snapshot.Added && !c.Ignored:
			upkeep = append(upkeep, Finding{Path: c.Path, How: "changes the tests' data"})
		case path.Ext(c.Path) == ".rs":
			marked = append(marked, v)
		}
	}
	var found []Finding
	for _, w := range work.Weakened(marked) {
		found = append(found, Finding{Path: w.Path, How: w.How, Quote: w.Quote, Weakens: true, Removes: strings.HasPrefix(w.How, "removes")})
	}
	found = slices.Concat(found, g.compareScripts(), upkeep)
	weakening := slices.DeleteFunc(slices.Clone(found), func(f Finding) bool { return !f.Weakens })
	for _, f := range found {
		if !slices.ContainsFunc(weakening, func(w Finding) bool { return w.Path == f.Path }) {
			weakening = append(weakening, f)
		}
	}
	return weakening
}

// moved reports whether a change is either half of moving a file of tests as it is.
func moved(c snapshot.Change, all []snapshot.Change) bool {
	return c.Kind != snapshot.Modified && work.IsTest(c.Path) && slices.ContainsFunc(all, func(other snapshot.Change) bool {
		return other.Before == c.After && other.After == c.Before && other.Path != c.Path && path.Base(other.Path) == path.Base(c.Path)
	})
}

// isSettings reports whether a file may tell a test runner or a linter what to leave out.
func isSettings(name string) bool {
	base := path.Base(name)
	return isManifest(base) || slices.ContainsFunc([]string{
		"pytest.ini", ".coveragerc", ".nycrc", ".mocharc", ".rspec", "phpunit.xml", "jest.config.", "vitest.config.", "playwright.config.",
		".eslintrc", ".eslintignore", "eslint.config.", ".golangci.", "ruff.toml", ".flake8", "mypy.ini",
	}, func(prefix string) bool { return strings.HasPrefix(base, prefix) })
}

func isManifest(base string) bool {
	return base == "pyproject.toml" || base == "setup.cfg" || base == "tox.ini"
}

// aboutChecks leaves, of a manifest, the sections that belong to checking tools.
func aboutChecks(name, text string) string {
	if !isManifest(path.Base(name)) {
		return text
	}
	var kept strings.Builder
	inside := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "[") {
			inside = mentions(line, "pytest", "testenv", "coverage", "mypy", "ruff", "flake8", "pyright")
		}
		if inside {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func mentions(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s, word) })
}
