package runner

import "strings"

func said(t Topic, v Verdict, f Family) Signal {
	return Signal{Topic: t, Verdict: v, Weight: Summary, Family: f}
}

func diagnosed(t Topic, w Weight, f Family, line, place string) Signal {
	return Signal{Topic: t, Verdict: Fail, Weight: w, Family: f, Name: line, Place: place}
}

// toolLine reads what compilers, linters, type checkers and task runners print.
func toolLine(line string) Signal {
	first, rest, _ := strings.Cut(line, " ")
	switch first {
	case "BUILD", "Build", "**":
		return buildVerdict(line)
	case "Found":
		return found(rest)
	case "Finished":
		if strings.Contains(rest, "target(s) in") {
			return said(Build|Lint|Types, Pass, Rust)
		}
	case "Success:":
		if strings.HasPrefix(rest, "no issues found") {
			return said(Types, Pass, Python)
		}
	case "All":
		if hasPrefix(rest, "checks passed!", "matched files use Prettier") {
			return said(Lint, Pass, "")
		}
	case "[warn]":
		if strings.HasPrefix(rest, "Code style issues") {
			return said(Lint, Fail, JS)
		}
	case "Would", "would":
		if strings.HasPrefix(rest, "reformat") {
			return diagnosed(Lint, Summary, Python, line, "")
		}
	case "Diff":
		if strings.HasPrefix(rest, "in ") && strings.Contains(rest, ".rs") {
			return diagnosed(Lint, Summary, Rust, line, "")
		}
	case "✖":
		if strings.Contains(rest, " problem") {
			return said(Lint, failUnless(strings.Contains(rest, "(0 errors")), JS)
		}
	case "✓", "✔":
		if hasPrefix(rest, "built in ", "Compiled successfully") {
			return said(Build, Pass, JS)
		}
		if strings.HasPrefix(rest, "No ESLint warnings") {
			return said(Lint, Pass, JS)
		}
	case "ERROR:":
		if hasPrefix(rest, "failed to solve", "failed to build") {
			return said(Build, Fail, "")
		}
	case "Failed":
		if strings.HasPrefix(rest, "to compile") {
			return said(Build, Fail, JS)
		}
	case "Tasks:":
		if done, all, ok := strings.Cut(strings.TrimSpace(rest), " successful, "); ok {
			return said(Any, failUnless(all == done+" total"), "")
		}
	}
	switch {
	case taskFailed(first, rest):
		return said(Any, Fail, "")
	case strings.HasPrefix(first, "error[E"), first == "error:" && strings.HasPrefix(rest, "could not compile"):
		return diagnosed(Any, Summary, Rust, line, "")
	case isDigit(line[0]):
		if signal := problemCount(first, rest); signal.Verdict != 0 {
			return signal
		}
	}
	return diagnostic(line, first, rest)
}

func failUnless(passed bool) Verdict {
	if passed {
		return Pass
	}
	return Fail
}

func buildVerdict(line string) Signal {
	switch {
	case hasPrefix(line, "BUILD SUCCESS", "** BUILD SUCCEEDED", "** TEST SUCCEEDED"):
		return said(Any, Pass, "")
	case hasPrefix(line, "BUILD FAIL", "** BUILD FAILED", "** TEST FAILED", "Build FAILED"):
		return said(Any, Fail, "")
	case hasPrefix(line, "Build succeeded", "Build complete"):
		return said(Build, Pass, "")
	}
	return Signal{}
}

// found reads the rest of "Found 3 errors", as tsc, mypy, ruff, biome and oxlint print it.
func found(rest string) Signal {
	count, what, _ := strings.Cut(rest, " ")
	switch {
	case count == "" || !isDigit(count[0]) || !strings.Contains(what, "error"):
		return Signal{}
	case strings.Contains(what, "(checked "):
		return said(Types, Fail, Python)
	case strings.HasPrefix(what, "warning"):
		return said(Lint, failUnless(strings.Contains(what, " 0 errors")), JS)
	}
	return said(Lint|Types, failUnless(count == "0" || strings.Contains(what, " 0 remaining")), "")
}

// problemCount reads the totals of golangci-lint, pyright and rubocop.
func problemCount(count, rest string) Signal {
	switch {
	case rest == "issues." || rest == "issues:":
		return said(Lint, failUnless(count == "0"), Go)
	case strings.HasPrefix(rest, "error") && contains(rest, " information", " note"):
		return said(Types, failUnless(count == "0"), Python)
	case strings.Contains(rest, " inspected, ") && !strings.Contains(rest, "corrected"):
		return said(Lint, failUnless(strings.Contains(rest, "no offenses")), Ruby)
	}
	return Signal{}
}

// taskFailed recognises a task runner's report that its task exited with an error.
func taskFailed(first, rest string) bool {
	switch first {
	case "npm":
		return hasPrefix(rest, "ERR! Test failed", "ERR! code ELIFECYCLE", "error Lifecycle script", "ERR! Lifecycle script")
	case "ELIFECYCLE", "ELIFECYCLE\u2009", "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL":
		return true
	case "error", "error:":
		return hasPrefix(rest, "Command failed with exit code", "during build") ||
			hasPrefix(rest, "script ", "Recipe ") && contains(rest, "exited with code", "failed")
	case "ERROR":
		return hasPrefix(strings.TrimSpace(rest), "task failed", "run failed")
	case "task:":
		return strings.HasPrefix(rest, "Failed to run task")
	case "Errors":
		return rest == "while running CTest"
	case "[Help": // all that is left of Maven's report behind tail
		return strings.HasSuffix(rest, "/MojoFailureException")
	case "ninja:":
		return strings.HasPrefix(rest, "build stopped")
	}
	return hasPrefix(first, "make", "gmake") && strings.HasPrefix(rest, "*** [")
}

// diagnostic reads an error that starts with its place, as in "main.go:3:1: undefined: x".
func diagnostic(line, first, rest string) Signal {
	if first == "vet:" {
		first, rest, _ = strings.Cut(rest, " ")
	}
	end := strings.IndexAny(first, ":(")
	if end < 1 || end+1 == len(first) || !isDigit(first[end+1]) && first[end+1] != '[' {
		return Signal{}
	}
	file := first[:end]
	hasColumn := strings.Count(first, ":") == 3
	switch ext := file[strings.LastIndexByte(file, '.')+1:]; {
	case hasPrefix(rest, "error TS", "- error TS"):
		return diagnosed(Build|Types, Signature, JS, line, file)
	case ext == "go" && hasColumn:
		return diagnosed(Any, Hint, Go, line, file)
	case (ext == "py" || ext == "pyi") && hasPrefix(rest, "error:", "- error:"):
		return diagnosed(Types, Summary, Python, line, file)
	case ext == "py" && hasColumn:
		return diagnosed(Lint, Hint, Python, line, file)
	case hasPrefix(rest, "error:", "fatal error:", "error CS"), ext == "java" && first[end+1] == '[' && strings.HasPrefix(rest, "cannot "):
		return diagnosed(Any, Hint, "", line, file)
	}
	return Signal{}
}
