package claude

import "github.com/doneyet-dev/doneyet/internal/host"

func dialect() *host.Dialect {
	return &host.Dialect{
		Print: "-p",
		Switches: `-p --print -c --continue --allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader
			--bare --brief --chrome --no-chrome --dangerously-skip-permissions --disable-slash-commands
			--exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text --ide --include-hook-events
			--include-partial-messages --replay-user-messages --restricted --safe-mode --strict-mcp-config --verbose`,
		Lists: `--add-dir --allowedTools --allowed-tools --disallowedTools --disallowed-tools --betas --file
			--mcp-config --tools`,
		Opening:  "--file",
		Choosers: "--session-id -r --resume -c --continue --from-pr",
		Forks:    "--fork-session",
		Unsupported: `--no-session-persistence --input-format=stream-json -w --worktree --bg --background --cloud
			--environment --desktop --remote-control --teleport`,
		Naming: "--session-id",
		Meter:  host.MeterOf(costState.usage),
		Resume: host.ResumeWith("--resume"),
	}
}
