package drive

import (
	"fmt"
	"slices"
	"strings"
)

// A line is the user's command line for a known host.
type line struct {
	dialect
	// head is the program up to its subcommand, and rest what follows.
	head []string
	rest args
}

func readLine(d dialect, argv []string) (line, error) {
	all := parse(argv[1:], d.switches, d.lists)
	if a, ok := all.find(d.unsupported); ok {
		return line{}, fmt.Errorf("a session of \"%s %s\" cannot be resumed headless in this folder: leave that flag out", argv[0], a.flag)
	}
	l := line{dialect: d, head: argv[:1:1], rest: all}
	if d.subcommand != "" {
		i := all.plain(0)
		if i < 0 || !d.subcommand.has(all[i].value()) {
			return line{}, fmt.Errorf("%s runs headless only as \"%[1]s %s\"", argv[0], strings.Fields(string(d.subcommand))[0])
		}
		l.head, l.rest = append(l.head, all[:i+1].words()...), all[i+1:]
	}
	if d.print != "" && !all.has("-p --print") {
		l.head = append(l.head, d.print)
	}
	return l, nil
}

// fresh reports whether the line starts a new conversation.
func (l line) fresh() bool { return !l.rest.has(l.choosers) && !l.rest.has(l.forks) }

// chosen is what the line calls the session that it goes on with, if anything.
func (l line) chosen() string {
	if l.rest.has(l.forks) {
		return ""
	}
	a, _ := l.rest.find(l.choosers)
	return a.value()
}

func (l line) first(extra ...string) []string { return slices.Concat(l.head, extra, l.rest.words()) }

// resuming keeps the user's flags, and drops the request. A switch that is
// newer than the dialect seems to have the request for its value, so that is
// also known by the text that the host recorded.
func (l line) resuming(session, request string) []string {
	argv := slices.Clone(l.head)
	for _, a := range l.rest {
		if a.flag == "" || l.opening.has(a.flag) || l.choosers.has(a.flag) || l.forks.has(a.flag) {
			continue
		}
		argv = append(argv, a.words[0])
		for _, word := range a.words[1:] {
			if !strings.Contains(word, " ") || bare(word) != bare(request) {
				argv = append(argv, word)
			}
		}
	}
	return append(argv, l.resume(session)...)
}

// OpenCode records a request in quotation marks.
func bare(request string) string { return strings.Trim(request, "\" \t\r\n") }
