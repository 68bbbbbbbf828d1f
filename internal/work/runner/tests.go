package runner

import (
	"slices"
	"strings"
)

func tested(v Verdict, w Weight, f Family) Signal {
	return Signal{Topic: Tests, Verdict: v, Weight: w, Family: f}
}

func failedTest(w Weight, f Family, name, place string) Signal {
	return Signal{Topic: Tests, Verdict: Fail, Weight: w, Family: f, Name: name, Place: place}
}

// testLine reads what test runners print, other than their counts.
func (s *scanner) testLine(line string) Signal {
	if s.unittest {
		s.unittest = false
		switch {
		case line == "OK" || strings.HasPrefix(line, "OK ("):
			return tested(Pass, Signature, Python)
		case strings.HasPrefix(line, "FAILED ("):
			return tested(Fail, Signature, Python)
		}
	}
	if strings.HasPrefix(line, `{"`) {
		return goEvent(line)
	}
	first, rest := line, ""
	if i := strings.IndexAny(line, " \t"); i > 0 {
		first, rest = line[:i], strings.TrimSpace(line[i:])
	}
	switch first {
	case "ok", "?":
		return goPackage(rest)
	case "---":
		if name, ok := strings.CutPrefix(rest, "FAIL: "); ok {
			return failedTest(Signature, Go, before(name, " ("), "")
		}
		if strings.HasPrefix(rest, "PASS: ") {
			return tested(Pass, Hint, Go)
		}
	case "FAIL", "FAIL:", "FAILED", "FAILED:", "ERROR", "ERROR:", "Failed":
		return failure(first, rest)
	case "PASS":
		return tested(Pass, Hint, "")
	case "Ran":
		return s.ran(rest)
	case "test":
		if name, ok := strings.CutSuffix(rest, " ... FAILED"); ok {
			return failedTest(Signature, Rust, name, "")
		}
	case "not":
		if name, ok := strings.CutPrefix(rest, "ok "); ok && !contains(name, "# TODO", "# SKIP") {
			return failedTest(Summary, "", strings.TrimLeft(name, "0123456789 -"), "")
		}
	case "(fail)":
		return failedTest(Signature, JS, before(rest, " ["), "")
	case "●", "✕", "×", "✗", "✖", "✘", "❌":
		if rest != "" && !isDigit(rest[0]) && !hasPrefix(rest, "Console", "failing tests", "Unrecognized", "Validation") {
			return failedTest(Hint, "", before(rest, " ("), "")
		}
	case "rspec":
		if place, name, ok := strings.Cut(rest, " # "); ok {
			return failedTest(Signature, Ruby, name, before(place, ":"))
		}
	case "[":
		if name, ok := strings.CutPrefix(rest, "FAILED  ] "); ok && name != "" && !isDigit(name[0]) {
			return failedTest(Signature, C, before(name, " (", ","), "")
		}
		if strings.HasPrefix(rest, "PASSED  ] ") && !strings.Contains(rest, " 0 tests") {
			return tested(Pass, Signature, C)
		}
	case "1..0":
		return tested(Empty, Summary, "")
	case ">":
		return s.gradleTask(rest)
	case "panic:":
		return Signal{Topic: Tests, Verdict: Fail, Family: Go, Name: line}
	}
	return testPhrase(line)
}

// goPackage reads the rest of a line such as "ok  example.com/a  0.2s".
func goPackage(rest string) Signal {
	switch {
	case contains(rest, "[no test files]", "[no tests to run]"):
		return tested(Empty, Signature, Go)
	case isGoResult(rest):
		return tested(Pass, Signature, Go)
	}
	return Signal{}
}

// goEvent reads a line of go test -json, which may have been clipped.
func goEvent(line string) Signal {
	field := func(name string) string {
		_, rest, _ := strings.Cut(line, `"`+name+`":"`)
		return before(rest, `"`)
	}
	action, test, pkg := field("Action"), field("Test"), field("Package")
	switch {
	case pkg == "":
	case action == "fail":
		return failedTest(Signature, Go, test, pkg)
	case action == "output" && test == "":
		if result, ok := strings.CutPrefix(strings.NewReplacer(`\t`, "\t", `\n`, "").Replace(field("Output")), "ok  "); ok {
			return goPackage(strings.TrimSpace(result))
		}
	case action == "skip" && test == "":
		return tested(Empty, Signature, Go)
	}
	return Signal{}
}

// gradleTask reads the rest of "> Task :app:test NO-SOURCE", which says nothing once another module's tests have run.
func (s *scanner) gradleTask(rest string) Signal {
	task, outcome, _ := strings.Cut(strings.TrimPrefix(rest, "Task "), " ")
	switch {
	case !strings.HasPrefix(rest, "Task :") || !strings.HasSuffix(strings.ToLower(task), "test") || outcome == "SKIPPED":
	case outcome != "NO-SOURCE":
		s.gradleTested = true
		s.signals = slices.DeleteFunc(s.signals, func(old Signal) bool { return old.Verdict == Empty && old.Family == JVM })
	case !s.gradleTested:
		return tested(Empty, Signature, JVM)
	}
	return Signal{}
}

func isGoResult(rest string) bool {
	i := strings.IndexAny(rest, " \t")
	if i < 0 {
		return false
	}
	took := before(strings.TrimSpace(rest[i:]), "\t", " ")
	return took == "(cached)" || len(took) > 1 && isDigit(took[0]) && strings.HasSuffix(took, "s") && strings.Contains(took, ".")
}

// failure reads a line that starts with a word for failure.
func failure(word, rest string) Signal {
	subject := before(rest, " - ")
	file := before(subject, "::", "\t", " ")
	switch {
	case word == "FAIL" && rest == "":
		return tested(Fail, Summary, "")
	case word == "FAIL" && strings.HasSuffix(rest, "[setup failed]"):
		return failedTest(Hint, Go, "", file)
	case word == "FAIL" && (isGoResult(rest) || strings.HasSuffix(rest, "[build failed]")):
		return failedTest(Signature, Go, "", file)
	case word == "FAIL" && contains(rest, ".test.", ".spec.", "__tests__"):
		if _, name, ok := strings.Cut(rest, " > "); ok {
			return failedTest(Signature, JS, name, file)
		}
		return failedTest(Signature, JS, "", file)
	case word == "FAIL" && strings.HasPrefix(rest, "Required test coverage"):
		return failedTest(Summary, Python, rest, "")
	case (word == "FAILED" || word == "ERROR") && strings.HasSuffix(file, ".py"):
		return failedTest(Summary, Python, subject, file)
	case (word == "FAIL:" || word == "ERROR:") && strings.HasPrefix(rest, "test") && strings.Contains(rest, " ("):
		return failedTest(Summary, Python, file, "")
	case word == "Failed" && strings.HasSuffix(rest, "s]"):
		return failedTest(Summary, DotNet, before(rest, " ["), "")
	case strings.HasPrefix(word, "FAIL") && rest != "" && !strings.Contains("0123456789(|", rest[:1]):
		return failedTest(Hint, "", rest, "")
	}
	return Signal{}
}

// ran reads the rest of unittest's "Ran 3 tests in 0.1s" or bun's "Ran 3 tests across 1 file".
func (s *scanner) ran(rest string) Signal {
	count, what, _ := strings.Cut(rest, " ")
	if !strings.HasPrefix(what, "test") {
		return Signal{}
	}
	if count == "0" {
		return tested(Empty, Signature, "")
	}
	s.unittest = strings.Contains(what, " in ")
	return Signal{}
}

// testPhrase reads the lines that are not told by their first word alone.
func testPhrase(line string) Signal {
	switch last := line[len(line)-1]; {
	case last == 'D' && strings.HasSuffix(line, " FAILED") && strings.Contains(line, " > ") && line[0] != '>':
		return failedTest(Signature, JVM, strings.TrimSuffix(line, " FAILED"), "")
	case last == '!' && contains(line, "<<< FAILURE!", "<<< ERROR!") && !strings.HasPrefix(line, "Tests run"):
		return failedTest(Signature, JVM, before(line, " "), "")
	case last == ')' && isDigit(line[0]) && contains(line, " (Failed)", " (SEGFAULT)", " (Timeout)", " (Subprocess aborted)"):
		return failedTest(Summary, C, before(strings.TrimLeft(line, "0123456789 -"), " ("), "")
	}
	line = strings.TrimPrefix(strings.TrimLeft(line, "=✓✅✔🎉* "), "Error: ")
	if line == "" {
		return Signal{}
	}
	switch line[0] {
	case 'N', 'n':
		if hasPrefix(line[1:], "o tests ran", "o tests found", "o test files found", "o tests were found", "o tests to run",
			"o tests executed", "o test is available", "o test matches", "o examples found", "O TESTS RAN") {
			return tested(Empty, Summary, "")
		}
	case 'A', 'a':
		if lower := strings.ToLower(line); strings.HasPrefix(lower, "all ") && contains(lower, "tests pass") && len(line) < 60 {
			return tested(Pass, Summary, "")
		}
		if strings.HasPrefix(line, "AssertionError") {
			return failedTest(Hint, "", line, "")
		}
	case 'S', 's':
		if strings.HasPrefix(strings.ToLower(line), "some tests failed") {
			return tested(Fail, Summary, "")
		}
	case 'T':
		if strings.HasPrefix(line, "Traceback (most recent call last)") {
			return tested(Fail, Hint, Python)
		}
	case 'J':
		if strings.HasPrefix(line, "Jest: ") && strings.Contains(line, "threshold") {
			return failedTest(Summary, JS, line, "")
		}
	}
	return Signal{}
}
