// Package runner reads the output of test runners, compilers and linters.
package runner

import (
	"iter"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/text"
)

// A Topic is a set of the things that a line of output can speak of.
type Topic uint8

// The topics.
const (
	Tests Topic = 1 << iota
	Build
	Lint
	Types
	// Any is the topic of a task runner's own verdict, which does not say what the task was.
	Any = Tests | Build | Lint | Types
)

// A Verdict is what a line says.
type Verdict uint8

// The verdicts.
const (
	Pass Verdict = iota + 1
	Fail
	Empty  // no test ran
	Unable // the command could not start
)

// A Family is a language with its tools. The empty Family stands for any.
type Family string

// The families.
const (
	Go     Family = "go"
	Python Family = "python"
	JS     Family = "js"
	Rust   Family = "rust"
	JVM    Family = "jvm"
	DotNet Family = "dotnet"
	Ruby   Family = "ruby"
	PHP    Family = "php"
	C      Family = "c"
	Swift  Family = "swift"
	Elixir Family = "elixir"
	Dart   Family = "dart"
	Shell  Family = "shell"
)

// Fits reports whether f and other may be the same family.
func (f Family) Fits(other Family) bool { return f == other || f == "" || other == "" }

// A Weight is how far a line can be trusted.
type Weight uint8

// The weights.
const (
	// Hint is a line that a passing run may print too, such as a logged error.
	Hint Weight = iota
	// Summary is a verdict, provided that the command was a check.
	Summary
	// Signature is a verdict in a form that only a runner prints.
	Signature
)

// A Signal is a line of output that bears on a check's result.
type Signal struct {
	Topic   Topic
	Verdict Verdict
	Weight  Weight
	Family  Family
	Line    string
	// Name is the test that failed or the error, and Place its file or package.
	Name, Place string
}

const (
	maxLine = 400
	// maxSignals is how many are kept from each end of a long output.
	maxSignals = 64
)

// Scan returns the signals in output, in order.
func Scan(output string) []Signal {
	var s scanner
	for line := range Lines(output) {
		signal := s.read(withoutLabel(line))
		if signal.Verdict == 0 {
			continue
		}
		signal.Line = line
		s.keep(signal)
	}
	return s.signals
}

// Lines yields the lines of output that are not blank, trimmed, clipped and without colour.
func Lines(output string) iter.Seq[string] {
	return func(yield func(string) bool) {
		styled := strings.IndexByte(output, '\x1b') >= 0 || strings.IndexByte(output, '\r') >= 0
		for line := range strings.Lines(output) {
			if styled {
				line = strings.TrimRight(line, "\r\n")
				line = line[strings.LastIndexByte(line, '\r')+1:]
				line = text.Printable(line[:min(len(line), 4*maxLine)])
			}
			if line = strings.TrimSpace(line); line != "" && !yield(text.Head(line, maxLine)) {
				return
			}
		}
	}
}

type scanner struct {
	signals []Signal
	// unittest is set between "Ran 3 tests" and the verdict that follows it.
	unittest bool
	// gradleTested is set once some module's test task had tests.
	gradleTested bool
}

func (s *scanner) read(line string) Signal {
	if line == "" {
		return Signal{}
	}
	if signal := s.testLine(line); signal.Verdict != 0 {
		return signal
	}
	if signal := toolLine(line); signal.Verdict != 0 {
		return signal
	}
	if signal := tallyLine(line); signal.Verdict != 0 {
		return signal
	}
	return troubleLine(line)
}

func (s *scanner) keep(signal Signal) {
	n := len(s.signals)
	if n > 0 && signal.Name == "" && signal.Place == "" {
		last := s.signals[n-1]
		if last.Line = signal.Line; last == signal {
			s.signals[n-1] = signal
			return
		}
	}
	if n == 3*maxSignals {
		s.signals = slices.Delete(s.signals, maxSignals, 2*maxSignals)
	}
	s.signals = append(s.signals, signal)
}

// withoutLabel drops what Maven, turbo, pnpm, mise and docker compose put before each line.
func withoutLabel(line string) string {
	first, rest, ok := strings.Cut(line, " ")
	switch {
	case !ok:
		return line
	case first[0] == '[' && len(first) > 2 && first[len(first)-1] == ']' && first != "[warn]":
	case first[len(first)-1] == ':' && isTaskLabel(first):
	case strings.HasPrefix(rest, "test: "):
		rest = rest[len("test: "):]
	case strings.HasPrefix(rest, " | "):
		rest = rest[len(" | "):]
	default:
		return line
	}
	return strings.TrimSpace(rest)
}

func isTaskLabel(word string) bool {
	_, task, _ := strings.Cut(word, ":")
	return hasPrefix(task, "test", "lint", "build", "type", "check")
}

func hasPrefix(s string, prefixes ...string) bool {
	for _, p := range prefixes {
		if strings.HasPrefix(s, p) {
			return true
		}
	}
	return false
}

func contains(s string, parts ...string) bool {
	for _, p := range parts {
		if strings.Contains(s, p) {
			return true
		}
	}
	return false
}

// before returns s up to the first of the separators that it has.
func before(s string, separators ...string) string {
	for _, sep := range separators {
		s, _, _ = strings.Cut(s, sep)
	}
	return strings.TrimSpace(s)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
