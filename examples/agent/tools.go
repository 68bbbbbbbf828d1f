package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/doneyet-dev/doneyet"
)

// The judge knows these tools by their names.
const tools = `[
 {"type": "function", "function": {"name": "read_file", "description": "Read a file.", "parameters":
  {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}}},
 {"type": "function", "function": {"name": "write_file", "description": "Create or replace a file.", "parameters":
  {"type": "object", "properties": {"path": {"type": "string"}, "content": {"type": "string"}}, "required": ["path", "content"]}}},
 {"type": "function", "function": {"name": "shell", "description": "Run a shell command.", "parameters":
  {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]}}}]`

const commandTimeout = 2 * time.Minute

func (a agent) use(ctx context.Context, f doneyet.Function) (string, error) {
	var arguments struct{ Path, Content, Command string }
	if err := json.Unmarshal([]byte(f.Arguments), &arguments); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(a.dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	switch f.Name {
	case "read_file":
		content, err := root.ReadFile(arguments.Path)
		return string(content), err
	case "write_file":
		return "Wrote " + arguments.Path, root.WriteFile(arguments.Path, []byte(arguments.Content), 0o644)
	case "shell":
		return a.run(ctx, arguments.Command)
	}
	return "", fmt.Errorf("there is no tool %q", f.Name)
}

// run reports the exit code, which is evidence for the model and the judge alike.
func (a agent) run(ctx context.Context, command string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Dir, cmd.WaitDelay = a.dir, time.Second
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return "", err
	}
	return fmt.Sprintf("Exit code: %d\n%s", cmd.ProcessState.ExitCode(), output), nil
}
