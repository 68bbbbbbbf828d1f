package qwen

import "github.com/doneyet-dev/doneyet/internal/host"

func dialect() *host.Dialect {
	return &host.Dialect{
		Switches: `-d --debug -s --sandbox -y --yolo -c --continue --bare --safe-mode --insecure --chat-recording --telemetry
			--telemetry-log-prompts --experimental-lsp --openai-logging --screen-reader --include-partial-messages --fork-session`,
		Lists: `--fallback-model --allowed-mcp-server-names --allowed-tools -e --extensions --include-directories --add-dir
			--core-tools --exclude-tools --disabled-slash-commands`,
		Opening:     "-p --prompt",
		Choosers:    "--session-id -r --resume -c --continue",
		Forks:       "--fork-session",
		Unsupported: "-i --prompt-interactive --worktree --acp --input-format=stream-json --chat-recording=false --no-chat-recording",
		Naming:      "--session-id",
		Resume:      host.ResumeWith("--resume"),
	}
}
