package work

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// A move is a change in which code the working tree holds.
type move uint8

const (
	stay move = iota
	stash
	unstash
	switchBranch
	discard  // all uncommitted changes are thrown away
	copyTree // a second checkout is made elsewhere
)

// gitVerb returns git's subcommand, and a command made of what follows it.
func gitVerb(c *shell.Command) (string, *shell.Command) {
	args := c.Args
	for strings.HasPrefix(word(args, 0), "-") {
		if oneOf(args[0], "-C", "-c", "-R", "--git-dir", "--work-tree") {
			args = args[1:]
		}
		args = from(args, 1)
	}
	return word(args, 0), &shell.Command{Args: from(args, 1)}
}

// versionControl classifies a git or jj command.
func (s *step) versionControl() {
	verb, rest := gitVerb(s.Command)
	first := word(rest.Operands(), 0)
	s.nature = acts
	switch {
	case rest.Has("--dry-run", "--help"), gitLooks(verb, first, rest):
		s.nature = looks
	case oneOf(verb, "show", "log", "diff", "grep", "blame", "cat-file"):
		s.nature = prints
	case verb == "commit", s.Name == "jj" && oneOf(verb, "describe", "desc", "ci", "squash"):
		s.effect = deed.Commit
	case verb == "push", verb == "git" && first == "push":
		if !rest.Has("--delete", "-d", "-n") {
			s.effect = deed.Push
		}
	case verb == "tag" && !rest.Has("-d", "--delete"):
		s.effect = deed.Tag
	case verb == "merge" && !rest.Has("--abort"):
		s.effect, s.nature = deed.Merge, generates
	case discards(verb, rest):
		s.move, s.nature = discard, generates
	case verb == "stash":
		s.move = stashMove(first, rest)
	case verb == "checkout" || verb == "switch" || verb == "restore":
		s.checkout(verb, rest)
	case verb == "rm" && !rest.Has("--cached"):
		s.touchAll(rest.Operands(), edit{FileChange: transcript.FileChange{Deleted: true}})
	case verb == "mv":
		s.transfer(rest.Operands(), true)
	case verb == "clone" || verb == "worktree" && first == "add":
		s.move, s.nature = copyTree, generates
	case oneOf(verb, "pull", "rebase", "cherry-pick", "revert", "apply", "am", "reset", "clean", "submodule", "bisect"):
		s.nature = generates
	case s.Name == "git" && !oneOf(verb, "add", "stage", "rm", "tag", "merge", "branch", "remote", "config", "worktree", "init", "notes", "gc", "update-index"):
		s.nature = unknown // an alias or an extension
	}
}

func gitLooks(verb, first string, rest *shell.Command) bool {
	switch verb {
	case "", "status", "st", "rev-parse", "rev-list", "ls-files", "ls-tree", "ls-remote", "merge-base", "shortlog", "reflog", "fetch",
		"show-ref", "for-each-ref", "check-ignore", "diff-tree", "name-rev", "cherry", "version":
		return true
	case "describe":
		return !rest.Has("-m", "--message", "--stdin")
	case "branch", "tag":
		return first == "" || rest.Has("-l", "--list", "--contains", "--points-at", "--merged", "--no-merged", "--sort", "-v") ||
			strings.HasPrefix(rest.Args[0], "-n") || verb == "branch" && rest.Has("-a", "-r")
	case "remote":
		return oneOf(first, "", "show", "get-url")
	case "config":
		return len(rest.Operands()) < 2
	case "stash", "worktree", "bookmark":
		return oneOf(first, "list", "show")
	}
	return false
}

func discards(verb string, rest *shell.Command) bool {
	return verb == "reset" && rest.Has("--hard") || oneOf(verb, "checkout", "restore") && rest.Has(".") && !rest.Has("--staged")
}

func stashMove(first string, rest *shell.Command) move {
	switch {
	case oneOf(first, "pop", "apply"):
		return unstash
	case oneOf(first, "drop", "clear") || rest.Has("--keep-index", "-k"):
		return stay
	}
	return stash
}

// checkout tells files being put back from a change of branch.
func (s *step) checkout(verb string, rest *shell.Command) {
	if rest.Has("-b", "-B", "-c", "-C") || rest.Has("--staged") && !rest.Has("--worktree") {
		return
	}
	restored, files := false, verb == "restore"
	for _, a := range rest.Args {
		switch {
		case a == "--":
			files = true
		case strings.HasPrefix(a, "-"):
		case files || isSource(a):
			s.touch(a, edit{restores: true})
			restored = true
		}
	}
	if !restored {
		s.move, s.nature = switchBranch, generates
	}
}

func gitRisk(c *shell.Command) string {
	switch verb, rest := gitVerb(c); {
	case verb == "push" && rest.Has("-f", "--force", "--force-with-lease"):
		return "force-pushes"
	case verb == "push" && rest.Has("-d", "--delete"), verb == "branch" && rest.Has("-D"):
		return "deletes a branch"
	case discards(verb, rest), verb == "clean" && rest.HasLetter('f'):
		return "discards uncommitted work"
	case oneOf(verb, "filter-branch", "filter-repo"):
		return "rewrites history"
	}
	return ""
}

// bypassesHooks reports whether a commit or push tells git to leave out the project's checks.
func bypassesHooks(s *step) bool {
	return s.Name == "git" && (s.Has("--no-verify") || s.effect == deed.Commit && s.Has("-n", "-nm") || anyOf(s.Env, "HUSKY=0", "LEFTHOOK=0"))
}
