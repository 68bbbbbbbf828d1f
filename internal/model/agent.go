package model

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// An agent is a coding agent's own command line, used for its login alone.
type agent struct {
	name string
	// id is the model to ask for; empty leaves the choice to the adapter.
	id  string
	ask func(ctx context.Context, r room, id string, q Question) (reply, error)
}

func openAgent(spec string, _ environment) (Model, error) {
	name, id, _ := strings.Cut(spec, ":")
	a := agent{name: strings.ToLower(name), id: id}
	switch a.name {
	case "claude":
		a.ask = askClaude
	case "codex":
		a.ask = askCodex
	case "gemini":
		a.ask = askGemini
	default:
		return nil, fmt.Errorf("unknown model %q: want cli:claude, cli:codex or cli:gemini", "cli:"+spec)
	}
	return a, nil
}

// Agents replace "@path" in a prompt with that file's content, which would let a
// transcript send files along. They are given a look-alike instead.
const mention, inertMention = "@", "＠"

func (a agent) Ask(ctx context.Context, q Question) (Answer, error) {
	dir, err := os.MkdirTemp("", "doneyet-judge-")
	if err != nil {
		return Answer{}, fmt.Errorf("cli:%s: %w", a.name, err)
	}
	defer os.RemoveAll(dir)
	q.Prompt = strings.ReplaceAll(q.Prompt, mention, inertMention)
	r, err := a.ask(ctx, room(dir), a.id, q)
	answer, err := r.answer(err)
	if err != nil {
		return answer, fmt.Errorf("cli:%s: %w", a.name, err)
	}
	answer.JSON = strings.ReplaceAll(answer.JSON, inertMention, mention)
	return answer, nil
}

// A room is a fresh private directory in which an agent finds no project.
type room string

const instructionsFile = "instructions.txt"

func (r room) path(name string) string { return filepath.Join(string(r), filepath.FromSlash(name)) }

func (r room) write(files map[string]string) error {
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(r.path(name)), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(r.path(name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// command runs in the room, without the variables that tie it to the session being judged.
func (r room) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = string(r)
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		switch name, _, _ := strings.Cut(entry, "="); name {
		case "CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_PROJECT_DIR",
			"CODEX_THREAD_ID", "GEMINI_SESSION_ID", "GEMINI_PROJECT_DIR", "GEMINI_CWD", "GEMINI_PLANS_DIR":
			return true
		}
		return false
	})
	return cmd
}

// reported is an agent's own account of a failure, which says more than its exit code.
func reported(message string) error { return errors.New(excerpt(message)) }
