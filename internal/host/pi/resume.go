package pi

import "github.com/doneyet-dev/doneyet/internal/host"

func dialect() *host.Dialect {
	return &host.Dialect{
		Print: "-p",
		Switches: `-p --print -c --continue -nt --no-tools -nbt --no-builtin-tools -ne --no-extensions --no-mcp -ns --no-skills
			-np --no-prompt-templates --no-themes -nc --no-context-files --verbose -a --approve -na --no-approve --offline`,
		Choosers:    "--session-id --session -c --continue",
		Forks:       "--fork",
		Unsupported: "--no-session --session-dir --agent-dir -r --resume --mode=rpc",
		Naming:      "--session-id",
		Resume:      host.ResumeWith("--session"),
	}
}
