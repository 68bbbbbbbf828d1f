package hosts_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
)

// argv splits at spaces; an underscore is a space inside a word.
func argv(s string) []string {
	words := strings.Fields(s)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "_", " ")
	}
	return words
}

func lineOf(s string) (host.Line, error) {
	words := argv(s)
	return must(hosts.Named(words[0])).Dialect.ReadLine(words)
}

func TestResumingKeepsFlagsAndDropsTheRequest(t *testing.T) {
	for first, want := range map[string]string{
		"claude -p do_it --model opus --allowedTools Read Bash(git_*)": "claude -p --model opus --allowedTools Read Bash(git_*) --resume ID",
		"claude --verbose /fix":                                    "claude -p --verbose --resume ID",
		"claude -p --append-system-prompt be_brief do_it":          "claude -p --append-system-prompt be_brief --resume ID",
		"claude -p --append-system-prompt -_be_brief -_a_list":     "claude -p --append-system-prompt -_be_brief --resume ID",
		"claude -p --tools Bash Edit -- --help":                    "claude -p --tools Bash Edit --resume ID",
		"claude -p --output-format=json -c do_it":                  "claude -p --output-format=json --resume ID",
		"claude --print --resume OLD --fork-session do_it":         "claude --print --resume ID",
		"claude -p --switch-of-tomorrow do_it":                     "claude -p --switch-of-tomorrow --resume ID",
		"claude -p --flag-of-tomorrow its_value do_it":             "claude -p --flag-of-tomorrow its_value --resume ID",
		"codex -a never exec -s workspace-write --json do_it":      "codex -a never exec -s workspace-write --json resume ID -",
		"codex e -c model=exec - -i a.png b.png":                   "codex e -c model=exec resume ID -",
		"codex exec resume --last --json do_it":                    "codex exec --json resume ID -",
		"gemini --yolo false -m flash --prompt=do_it":              "gemini --yolo false -m flash --resume ID",
		"gemini -y do it --include-directories a b":                "gemini -y --include-directories a b --resume ID",
		"opencode run --agent plan --title x do it -f a.txt b.txt": "opencode run --agent plan --session ID",
		"copilot -p do_it --deny-tool a b -s --resume=OLD":         "copilot --deny-tool a b -s --resume=ID",
		"qwen --exclude-tools a b --yolo do_it":                    "qwen --exclude-tools a b --yolo --resume ID",
		"pi -nt @notes.md do_it --model m":                         "pi -p -nt --model m --session ID",
	} {
		l, err := lineOf(first)
		if err != nil {
			t.Errorf("%s: %v", first, err)
		} else if got := l.Resuming("ID", "do it"); !slices.Equal(got, argv(want)) {
			t.Errorf("%s\nresumes as %q\nwant       %q", first, got, argv(want))
		}
	}
}

func TestLinesThatCannotBeResumedAreRefused(t *testing.T) {
	for first, want := range map[string]string{
		"codex do_it":                          `only as "codex exec"`,
		"opencode":                             `only as "opencode run"`,
		"codex exec --ephemeral do_it":         "--ephemeral",
		"claude -p --input-format stream-json": "--input-format",
		"gemini -i do_it":                      "-i",
		"pi --no-session -p do_it":             "--no-session",
	} {
		if _, err := lineOf(first); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one that says %s", first, err, want)
		}
	}
}
