package budget

import (
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// An echo holds checksums of runs of a next step's words, by which the step is
// known again when it has been wrapped, quoted or cut.
type echo []uint32

const (
	runWords = 5
	maxRuns  = 48
	// searchedBytes of a message are compared, half from each end.
	searchedBytes = 16 << 10
)

// renewed returns the echo of step. It leaves out what the step quotes of the
// request, since the user may well write that again.
func (e echo) renewed(step, request string) echo {
	own := runsIn(step, runWords)
	if len(own) == 0 {
		own = []uint32{checksum(wordsOf(step))}
	}
	if !e.heardIn(request) {
		quoted := runsIn(request, runWords)
		own = slices.DeleteFunc(own, func(run uint32) bool { return slices.Contains(quoted, run) })
	}
	return own[:min(len(own), maxRuns)]
}

// heardIn reports whether a message holds a nudge, or part of the step.
func (e echo) heardIn(message string) bool {
	if strings.Contains(message, transcript.NudgePrefix) {
		return true
	}
	for length := 1; length <= runWords && len(e) > 0; length++ {
		if slices.ContainsFunc(runsIn(message, length), func(run uint32) bool { return slices.Contains(e, run) }) {
			return true
		}
	}
	return false
}

func runsIn(s string, length int) (runs []uint32) {
	for words := wordsOf(s); len(words) >= length; words = words[1:] {
		runs = append(runs, checksum(words[:length]))
	}
	return runs
}

func wordsOf(s string) []string {
	if len(s) > searchedBytes {
		s = text.Head(s, searchedBytes/2) + " " + text.Tail(s, searchedBytes/2)
	}
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func checksum(words []string) uint32 { return crc32.ChecksumIEEE([]byte(strings.Join(words, " "))) }
