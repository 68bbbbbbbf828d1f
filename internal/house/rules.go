// Package house holds a project's own rules: those that its settings name, and
// the checks that its instructions to agents demand.
package house

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// A Rule is a command that must pass once certain files have changed.
type Rule struct {
	Name string
	// Paths are patterns, from Dir. With none, any change to the code counts.
	Paths []string
	// Run is a shell command, which runs in Dir.
	Run, Dir string
	// Message is what the agent is told when it fails.
	Message string
}

// ValidPattern reports whether a rule's path is well formed and stays inside its folder.
func ValidPattern(pattern string) bool {
	return doublestar.ValidatePattern(pattern) && filepath.IsLocal(strings.ReplaceAll(pattern, "*", "x"))
}

// Rules are a project's rules, with the means to run them.
type Rules struct {
	List []Rule
	// Timeout is for all of them together.
	Timeout time.Duration
	Verify  func(context.Context, Rule) verdict.Verification
}

// Changes are what an agent did to the files.
type Changes struct {
	// Dir is its working directory, and Paths are as the transcript spells them.
	Dir   string
	Paths []string
	// Code means that some code has changed, or may have out of sight.
	Code bool
	// Hidden means that a script or a subagent may have changed other files than Paths.
	Hidden bool
}

// A Result is how a rule came out.
type Result struct {
	Rule
	verdict.Verification
	// Unsure means that no file of the rule is seen to have changed, though one may have.
	Unsure bool
}

// Check runs the rules that the changes call for, one after another.
func (rs Rules) Check(ctx context.Context, c Changes) []Result {
	if len(rs.List) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rs.Timeout)
	defer cancel()
	var results []Result
	for _, r := range rs.List {
		if due := r.isDue(c); due || c.Hidden {
			results = append(results, Result{r, rs.Verify(ctx, r), !due})
		}
	}
	return results
}

func (r Rule) isDue(c Changes) bool {
	if len(r.Paths) == 0 {
		return c.Code
	}
	view := (&workspace.Project{Root: r.Dir}).View(c.Dir)
	return slices.ContainsFunc(c.Paths, func(path string) bool {
		inside, ok := view.Locate(path)
		return ok && r.covers(filepath.ToSlash(inside))
	})
}

// covers reads patterns as Git's ignore files do: a folder stands for all in it,
// and a pattern with no slash holds at any depth.
func (r Rule) covers(path string) bool {
	return slices.ContainsFunc(r.Paths, func(pattern string) bool {
		if pattern = strings.TrimSuffix(pattern, "/"); !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(pattern, "./")
		return doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(pattern+"/**", path)
	})
}
