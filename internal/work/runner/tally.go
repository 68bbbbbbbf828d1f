package runner

import "strings"

// A role is the part that a word plays in a line of counts.
type role uint8

const (
	foreign role = iota // no runner's summary has it
	filler
	counted // what is counted: tests, examples
	passes
	failures
	errored
	unrun
)

func roleOf(word string) role {
	switch word {
	case "passed", "pass", "passing", "passes", "succeeded", "successes":
		return passes
	case "failed", "fail", "failing", "failure", "failures", "fails":
		return failures
	case "error", "errors", "errored":
		return errored
	case "skipped", "skip", "skips", "pending", "todo", "deselected", "ignored", "xfailed", "xpassed", "flaky",
		"warn", "warning", "warnings", "measured", "filtered", "cancelled", "incomplete", "risky", "excluded", "rerun",
		"assertion", "assertions", "deprecations", "unexpected":
		return unrun
	case "test", "tests", "example", "examples", "spec", "specs", "runs", "case", "cases", "checks", "doctest",
		"doctests", "subtests", "total":
		return counted
	case "in", "of", "out", "and", "with", "ok", "run", "ran", "result", "results", "summary", "suite", "suites", "file", "files",
		"finished", "completed", "executed", "s", "ms", "m", "sec", "seconds", "all", "final", "overall", "done":
		return filler
	}
	return foreign
}

// A tally is the counts on one line.
type tally struct {
	count [unrun + 1]int
	seen  [unrun + 1]bool
}

// tallyLine reads a line made of nothing but counts, in either order:
// "1 failed, 3 passed in 0.1s" or "Tests run: 4, Failures: 1". Nearly every
// runner ends with one, and so do most home-made scripts.
func tallyLine(line string) Signal {
	if !mayBeTally(line) {
		return Signal{}
	}
	t, ok := readTally(strings.ToLower(before(line, ", Duration:", ", Time elapsed")))
	if !ok {
		return Signal{}
	}
	family, weight := tallyOrigin(line)
	if strings.HasPrefix(line, "100% tests passed") {
		return tested(Pass, weight, family)
	}
	timed := weight == Signature && family == Python
	judged := t.seen[passes] || t.seen[failures]
	switch {
	case t.count[failures] > 0, t.count[errored] > 0 && (judged || t.seen[counted] || timed):
		return tested(Fail, weight, family)
	case t.count[passes] > 0, t.count[counted] > 0 && !t.seen[passes] && (t.seen[failures] || strings.HasPrefix(line, "OK (")):
		return tested(Pass, weight, family)
	case t.seen[passes], t.seen[counted] && t.count[counted] == 0, timed && t.seen[unrun]:
		return tested(Empty, weight, family)
	}
	return Signal{}
}

// mayBeTally cheaply turns away nearly every other line.
func mayBeTally(line string) bool {
	if len(line) > 200 || line[0] == '+' {
		return false
	}
	start := 0
	for start < len(line) && !isLetter(line[start]) {
		start++
	}
	var word [12]byte
	n := 0
	for ; start+n < len(line) && isLetter(line[start+n]); n++ {
		if n == len(word) {
			return false
		}
		word[n] = line[start+n] | 0x20
	}
	return roleOf(string(word[:n])) != foreign && strings.ContainsAny(line, "0123456789")
}

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

func readTally(line string) (t tally, ok bool) {
	const none = -1
	number, outOf, label, labelled := none, none, foreign, false
	for i := 0; i < len(line); {
		switch b := line[i]; {
		case isLetter(b):
			from := i
			for i < len(line) && isLetter(line[i]) {
				i++
			}
			r := roleOf(line[from:i])
			switch {
			case r == foreign:
				return t, false
			case r == filler:
			case number != none && !strings.HasPrefix(line[i:], ":") && !strings.HasPrefix(line[i:], "="):
				if t.add(r, number, outOf); r != counted {
					number = none
				}
				label = foreign
			default:
				label, labelled, number = r, r != counted, none
			}
		case isDigit(b):
			number, outOf, i = readCount(line, i)
			if number != none && label != foreign {
				if t.add(label, number, outOf); labelled {
					number = none
				}
			}
			label = foreign
		default:
			if b == ',' || b == ';' || b == '|' {
				number, label = none, foreign
			}
			i++
		}
	}
	return t, true
}

func (t *tally) add(r role, n, outOf int) {
	t.count[r], t.seen[r] = t.count[r]+n, true
	if r == passes && outOf > n {
		t.count[failures], t.seen[failures] = outOf-n, true
	}
}

// readCount reads "3" or "3/4" at line[i:]. A time or a percentage is no count, and gives -1.
func readCount(line string, i int) (n, outOf, end int) {
	digits := func() (n int) {
		for ; i < len(line) && isDigit(line[i]); i++ {
			n = min(n*10+int(line[i]-'0'), 1e8)
		}
		return n
	}
	next := func(separators string) bool {
		return i+1 < len(line) && strings.IndexByte(separators, line[i]) >= 0 && isDigit(line[i+1])
	}
	n, outOf = digits(), -1
	if next("/") {
		i++
		outOf = digits()
	}
	for next(".:") {
		i++
		digits()
		n = -1
	}
	if i < len(line) && (line[i] == '%' || isLetter(line[i])) {
		n = -1
	}
	return n, outOf, i
}

// tallyOrigin tells which runner, if any, words its counts this way.
func tallyOrigin(line string) (Family, Weight) {
	bare := strings.Trim(line, "= ")
	switch {
	case strings.HasPrefix(line, "test result: "):
		return Rust, Signature
	case strings.HasPrefix(line, "Tests run: ") && strings.Contains(line, "Failures: "), strings.Contains(line, " tests completed, "):
		return JVM, Signature
	case hasPrefix(line, "Tests: ", "Test Suites: ") && strings.HasSuffix(line, " total"),
		hasPrefix(line, "Tests  ", "Test Files  ") && strings.HasSuffix(line, ")"),
		strings.Contains(line, " passing ("):
		return JS, Signature
	case hasPrefix(line, "# pass ", "# fail ", "ℹ pass ", "ℹ fail "):
		return "", Signature
	case hasPrefix(line, "Passed! ", "Failed! "):
		return DotNet, Signature
	case strings.HasPrefix(line, "OK ("), strings.Contains(line, ", Assertions: "):
		return "", Signature
	case strings.Contains(line, "% tests passed, "):
		return C, Signature
	case contains(line, " examples, ", " example, ", " runs, ") && strings.Contains(line, " failure"):
		return "", Signature
	case bare != "" && isDigit(bare[0]) && strings.HasSuffix(before(bare, " ("), "s") && hasSeconds(bare):
		return Python, Signature
	}
	return "", Summary
}

// hasSeconds looks for pytest's " in 0.12s".
func hasSeconds(line string) bool {
	_, took, _ := strings.Cut(line, " in ")
	whole, fraction, _ := strings.Cut(before(took, " "), ".")
	return whole != "" && isDigit(whole[0]) && len(fraction) == len("12s")
}
