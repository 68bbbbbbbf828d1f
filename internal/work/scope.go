package work

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/work/runner"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// maxParts bounds each list of a scope, and so the cost of comparing two.
const maxParts = 32

// A scope is how much of a project a check examines. The zero scope is all of it.
type scope struct {
	// dir is empty where unknown: some hosts keep the directory from one call to the next.
	dir string
	// variant tells "test:e2e" from "test:unit".
	variant string
	// targets are files, directories or packages.
	targets []string
	// filters choose tests by name, and excludes leave some out.
	filters, excludes []string
}

// scopeOf reads a check's arguments. In doubt it takes the scope to be wide.
func scopeOf(f runner.Family, args []string) scope {
	var s scope
	whole := false
	for i := 0; i < len(args) && i < 4*maxParts; i++ {
		arg := args[i]
		if !strings.HasPrefix(arg, "-") {
			afterFlag := i > 0 && mayTakeValue(args[i-1])
			whole = s.operand(f, arg, afterFlag) || whole
			continue
		}
		flag, value, joined := strings.Cut(arg, "=")
		list, valued := s.listFor(f, flag)
		if valued && !joined {
			i++
			value = word(args, i)
		}
		switch {
		case list == &s.filters && hasPrefix(value, "not ", "!"):
			s.excludes = append(s.excludes, value)
		case list != nil && valued:
			*list = append(*list, value)
		case list != nil:
			*list = append(*list, flag)
		}
	}
	if whole || len(s.targets) > maxParts {
		s.targets = nil
	}
	return s
}

// listFor says which list a flag adds to, and whether a value follows it.
func (s *scope) listFor(f runner.Family, flag string) (list *[]string, valued bool) {
	switch flag {
	case "-run", "-k", "-t", "--testNamePattern", "--test-name-pattern", "-g", "--grep", "--filter", "--tests", "-Dtest",
		"-R", "--gtest_filter", "--example":
		return &s.filters, true
	case "-m":
		if f == runner.Python {
			return &s.filters, true
		}
	case "--lf", "--last-failed", "--onlyFailures", "--only-failures", "--rerun-failed":
		return &s.filters, false
	case "-skip", "--skip", "--deselect", "--ignore", "--exclude", "--testPathIgnorePatterns", "--grep-invert", "--test-skip-pattern":
		return &s.excludes, true
	case "--test", "-p", "--package", "-pl":
		if f == runner.Rust || f == runner.JVM {
			return &s.targets, true
		}
		return nil, flag != "--test"
	case "--testPathPattern", "--testPathPatterns":
		return &s.targets, true
	case "-c", "--config", "-o", "--cov", "--project", "--manifest-path", "--rootdir", "-coverprofile", "-coverpkg", "--outputFile",
		"--require", "-r", "--import", "--loader", "--env-file", "--test-dir", "--junitxml", "--ext", "-I", "-C", "--preload":
		return nil, true
	}
	return nil, false
}

func mayTakeValue(arg string) bool {
	return strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && !oneOf(arg, "--", "-v", "-q", "-x", "--run", "--lib", "--release")
}

// operand adds an argument that is no flag, and reports whether it means everything.
func (s *scope) operand(f runner.Family, arg string, afterFlag bool) (whole bool) {
	file, test, _ := strings.Cut(arg, "::")
	switch clean := path.Clean(strings.TrimSuffix(file, "...")); {
	case f == runner.JVM:
	case oneOf(clean, ".", "test", "tests", "spec", "src", "__tests__") && f != runner.Go, clean == ".", contains(arg, "$", "*"):
		return true
	case strings.Contains(file, "/") || isSource(file):
		if f != runner.Go && oneOf(path.Base(clean), "test", "tests", "src") {
			clean = path.Dir(clean)
		}
		s.targets = append(s.targets, clean)
		if test != "" {
			s.filters = append(s.filters, test[strings.LastIndexByte(test, ':')+1:])
		}
	case afterFlag || oneOf(arg, "run", "discover", "check"):
	case f == runner.Rust:
		s.filters = append(s.filters, arg)
	case f == runner.JS:
		s.targets = append(s.targets, arg)
	case f == runner.Python && strings.Contains(arg, "."):
		s.targets = append(s.targets, strings.ReplaceAll(arg, ".", "/"))
	}
	return false
}

// A reach is how much of an earlier run's scope a later run examined.
type reach uint8

const (
	apart  reach = iota // none of it
	partly              // only some of it
	maybe               // perhaps all of it
	fully
)

// reaches compares r with an earlier run.
func (r *Run) reaches(earlier *Run) reach {
	a, b := r.check, earlier.check
	switch {
	case a == b:
		return fully
	case !r.family.Fits(earlier.family):
		return apart
	case r.Kind != earlier.Kind:
		return min(a.reachesPaths(b.scope), maybe)
	case a.tool != b.tool && a.tool != "" && b.tool != "":
		return apart
	case b.script && (!a.script || !slices.Equal(a.targets, b.targets)):
		// A throw-away script is often given up for another, or for the real suite.
		return maybe
	case a.variant != b.variant && a.variant != "" && b.variant != "":
		return apart
	}
	got := min(a.reachesPaths(b.scope), a.reachesNames(b.scope))
	if r.Kind == Build && len(b.targets) > 0 {
		return max(got, maybe) // what is compiled by name is often an experiment
	}
	if a.variant != b.variant {
		return min(got, maybe)
	}
	return got
}

func (s *scope) reachesPaths(earlier scope) reach {
	ours, theirs := s.targets, earlier.targets
	if s.dir != "" && earlier.dir != "" && !sameFile(s.dir, earlier.dir) {
		if isAbsolute(s.dir) != isAbsolute(earlier.dir) {
			return maybe
		}
		ours, theirs = s.paths(), earlier.paths()
	}
	switch {
	case len(ours) == 0:
		return fully
	case len(theirs) == 0 && earlier.dir != "" && slices.ContainsFunc(ours, func(p string) bool { return sameFile(earlier.dir, p) }):
		return fully
	case len(theirs) == 0:
		return partly
	}
	got, missed := apart, false
	for _, t := range theirs {
		switch {
		case slices.ContainsFunc(ours, func(o string) bool { return within(t, o) }):
			got = partly
		case slices.ContainsFunc(ours, func(o string) bool { return within(o, t) }):
			got, missed = partly, true
		default:
			missed = true
		}
	}
	if !missed {
		return fully
	}
	return got
}

func (s *scope) reachesNames(earlier scope) reach {
	switch {
	case !subset(s.excludes, earlier.excludes):
		return partly
	case len(s.filters) == 0 || slices.Equal(s.filters, earlier.filters):
		return fully
	case len(earlier.filters) == 0:
		return partly
	}
	return maybe
}

func (s *scope) paths() []string {
	if len(s.targets) == 0 {
		return []string{s.dir}
	}
	paths := make([]string, len(s.targets))
	for i, t := range s.targets {
		paths[i] = shell.Join(s.dir, t)
	}
	return paths
}

// retests reports whether r ran a test that had failed, given its name or its file or package.
func (r *Run) retests(name, place string) bool {
	s := &r.check.scope
	if len(s.excludes) > 0 {
		return false
	}
	if len(s.filters) == 0 {
		return place != "" && slices.ContainsFunc(s.paths(), func(t string) bool { return within(place, t) || strings.Contains(place, t) })
	}
	for _, filter := range s.filters {
		if strings.HasPrefix(filter, "--") {
			return true
		}
		for part := range strings.FieldsFuncSeq(filter, func(r rune) bool { return strings.ContainsRune("|^$()*# ", r) }) {
			if part != "or" && strings.Contains(name, part) {
				return true
			}
		}
	}
	return false
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}
