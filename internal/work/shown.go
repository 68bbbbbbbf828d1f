package work

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

// mayShip reports whether a step may commit, push or open a pull request without
// its words saying so, as a wrapper, an alias or another version control tool may.
func (s *step) mayShip() bool {
	return s.nature == unknown || s.effect&(deed.Publish|deed.Deploy) != 0 ||
		s.effect == 0 && s.nature < prints && oneOf(s.Name, "git", "jj", "gh", "glab")
}

// shownEffects records the successes that only the output tells of, other than those in known.
func (r *reader) shownEffects(command string, out reply, known deed.Deed) {
	output := out.output[max(0, len(out.output)-glance):]
	if out.outcome == transcript.Denied || !contains(output, "ommit", "] ", " -> ", "ushed", "/pull/", "/pr/", "/merge_requests/", "ull request") {
		return
	}
	pushing := false
	for line := range runner.Lines(output) {
		// A fetch prints the same lines as a push, under "From".
		pushing = strings.HasPrefix(line, "To ") || pushing && !strings.HasPrefix(line, "From ")
		if kind := effectShown(line, pushing); kind&^known != 0 {
			known |= kind
			r.Effects = append(r.Effects, Effect{Event: r.event, Kind: kind, Command: quote(command), Result: Passed, Quote: quote(line), Pos: out.pos})
		}
	}
}

func effectShown(line string, pushing bool) deed.Deed {
	switch {
	case isCommitLine(line):
		return deed.Commit
	case pushing && isPushLine(line):
		return deed.Push
	case !contains(line, "ommit", "ushed", "http", "ull request"):
		return 0
	}
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(" \t\"'`,;()[]{}✓✔✅", r) })
	for i, w := range words {
		words[i] = strings.TrimRight(w, ".:!")
	}
	opening, made := words[:min(len(words), 3)], anyOf(words, "created", "opened", "submitted")
	switch {
	case anyOf(words, "not", "no", "nothing", "failed", "error", "would", "cannot"):
	case slices.ContainsFunc(words, isPullRequestLink) && (made || len(words) == 1),
		made && anyOf(opening, "pull") && anyOf(opening, "request"):
		return deed.PullRequest
	case anyOf(opening, "pushed") && !strings.Contains(line, "digest") && anyOf(words, "to", "branch"):
		return deed.Push
	case slices.ContainsFunc(words, isHash) && (anyOf(opening, "committed") || made && anyOf(opening, "commit")):
		return deed.Commit
	}
	return 0
}

func isPullRequestLink(link string) bool {
	number := link[strings.LastIndexByte(link, '/')+1:]
	return strings.HasPrefix(link, "http") && contains(link, "/pull/", "/pr/", "/merge_requests/") && number != "" && strings.Trim(number, "0123456789") == ""
}
