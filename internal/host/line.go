package host

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
)

// A Dialect is what must be known of a host's command line to resume its
// conversation with the user's flags and without the user's request.
type Dialect struct {
	// Subcommand runs the host headless, and Print does where it is a flag.
	Subcommand Flags
	Print      string
	// Switches take no value, and Lists take many.
	Switches, Lists Flags
	// Opening flags belong to the first round alone.
	Opening Flags
	// Choosers pick the session to work in, and Forks make a copy of it.
	Choosers, Forks Flags
	// Unsupported flags leave no session here to judge, or none that can be resumed with them.
	Unsupported Flags
	// Naming is the flag that gives a new session its ID.
	Naming string
	Resume func(session string) []string
	// Watch and SessionIn are for a host that names a session itself, and prints
	// the name: Watch sends that output of cmd to w, and SessionIn reads it.
	Watch     func(l Line, cmd *exec.Cmd, w io.Writer)
	SessionIn func(output string) string
	// Meter, if set, reads what the agent has used from its transcript.
	Meter Meter
	// Open, if set, drives a host that keeps no transcript files.
	Open func(l Line, scratch string) Agent
}

// ResumeWith is the Resume of a host that takes a flag and the session's ID.
func ResumeWith(flag string) func(string) []string {
	return func(session string) []string { return []string{flag, session} }
}

// A Line is the user's command line for a known host.
type Line struct {
	Dialect
	// Head is the program up to its subcommand, and rest what follows.
	Head []string
	rest args
}

// ReadLine refuses a command line whose session could not be resumed.
func (d Dialect) ReadLine(argv []string) (Line, error) {
	all := parse(argv[1:], d.Switches, d.Lists)
	if a, ok := all.find(d.Unsupported); ok {
		return Line{}, fmt.Errorf("a session of \"%s %s\" cannot be resumed headless in this folder: leave that flag out", argv[0], a.flag)
	}
	l := Line{Dialect: d, Head: argv[:1:1], rest: all}
	if d.Subcommand != "" {
		i := all.plain(0)
		if i < 0 || !d.Subcommand.has(all[i].value()) {
			return Line{}, fmt.Errorf("%s runs headless only as \"%[1]s %s\"", argv[0], strings.Fields(string(d.Subcommand))[0])
		}
		l.Head, l.rest = append(l.Head, all[:i+1].words()...), all[i+1:]
	}
	if d.Print != "" && !all.has("-p --print") {
		l.Head = append(l.Head, d.Print)
	}
	return l, nil
}

// Flag returns the value of the last of flags on the line, and whether there is one.
func (l Line) Flag(flags Flags) (value string, ok bool) {
	a, ok := l.rest.find(flags)
	return a.value(), ok
}

// Fresh reports whether the line starts a new conversation.
func (l Line) Fresh() bool { return !l.rest.has(l.Choosers) && !l.rest.has(l.Forks) }

// Chosen is what the line calls the session that it goes on with, if anything.
func (l Line) Chosen() string {
	if l.rest.has(l.Forks) {
		return ""
	}
	a, _ := l.rest.find(l.Choosers)
	return a.value()
}

// First is the first round's command line, with extra flags.
func (l Line) First(extra ...string) []string { return slices.Concat(l.Head, extra, l.rest.words()) }

// Resuming keeps the user's flags, and drops the request. A switch that is
// newer than the dialect seems to have the request for its value, so that is
// also known by the text that the host recorded.
func (l Line) Resuming(session, request string) []string {
	argv := slices.Clone(l.Head)
	for _, a := range l.rest {
		if a.flag == "" || l.Opening.has(a.flag) || l.Choosers.has(a.flag) || l.Forks.has(a.flag) {
			continue
		}
		argv = append(argv, a.words[0])
		for _, word := range a.words[1:] {
			if !strings.Contains(word, " ") || bare(word) != bare(request) {
				argv = append(argv, word)
			}
		}
	}
	return append(argv, l.Resume(session)...)
}

// OpenCode records a request in quotation marks.
func bare(request string) string { return strings.Trim(request, "\" \t\r\n") }
