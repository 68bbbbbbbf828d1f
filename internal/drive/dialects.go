package drive

// A dialect is what must be known of a host's command line to resume its
// conversation with the user's flags and without the user's request.
type dialect struct {
	// subcommand runs the host headless, and print does where it is a flag.
	subcommand set
	print      string
	// switches take no value, and lists take many.
	switches, lists set
	// opening flags belong to the first round alone.
	opening set
	// choosers pick the session to work in, and forks make a copy of it.
	choosers, forks set
	// unsupported flags leave no session here to judge, or none that can be resumed with them.
	unsupported set
	// naming is the flag that gives a new session its ID.
	naming string
	resume func(session string) []string
}

func dialectOf(host string) (d dialect, ok bool) {
	d, ok = map[string]dialect{
		"claude": {
			print: "-p",
			switches: `-p --print -c --continue --allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader
				--bare --brief --chrome --no-chrome --dangerously-skip-permissions --disable-slash-commands
				--exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text --ide --include-hook-events
				--include-partial-messages --replay-user-messages --restricted --safe-mode --strict-mcp-config --verbose`,
			lists: `--add-dir --allowedTools --allowed-tools --disallowedTools --disallowed-tools --betas --file
				--mcp-config --tools`,
			opening:  "--file",
			choosers: "--session-id -r --resume -c --continue --from-pr",
			forks:    "--fork-session",
			unsupported: `--no-session-persistence --input-format=stream-json -w --worktree --bg --background --cloud
				--environment --desktop --remote-control --teleport`,
			naming: "--session-id",
			resume: resumeWith("--resume"),
		},
		"codex": {
			subcommand: "exec e",
			switches: `--json --oss --search --full-auto --yolo --approve-for-me --dangerously-bypass-approvals-and-sandbox
				--dangerously-bypass-hook-trust --skip-git-repo-check --strict-config --trust --ignore-user-config
				--ignore-rules --last --all`,
			lists:       "-i --image",
			opening:     "-i --image --last --all",
			unsupported: "--ephemeral --worktree --cloud --remote --uncommitted --base --commit",
			resume:      func(session string) []string { return []string{"resume", session, "-"} },
		},
		"gemini": {
			switches:    "-d --debug -s --sandbox -y --yolo --skip-trust --screen-reader --raw-output --accept-raw-output-risk",
			lists:       "--include-directories",
			opening:     "-p --prompt",
			choosers:    "--session-id -r --resume --session-file",
			unsupported: "-i --prompt-interactive -w --worktree --acp --experimental-acp",
			naming:      "--session-id",
			resume:      resumeWith("--resume"),
		},
		"opencode": {
			subcommand:  "run",
			switches:    "-c --continue --fork --print-logs --pure --thinking --auto",
			lists:       "-f --file",
			opening:     "-f --file --command --title",
			choosers:    "-s --session -c --continue",
			forks:       "--fork",
			unsupported: "-i --interactive --attach",
			resume:      resumeWith("--session"),
		},
		// Copilot CLI takes no plain words, so it doesn't matter which flags are switches.
		"copilot": {
			lists:       "--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url",
			opening:     "-p --prompt -n --name --attachment",
			choosers:    "--session-id -r --resume --continue",
			unsupported: "-i --interactive --acp --connect --trust-folder",
			naming:      "--session-id",
			resume:      func(session string) []string { return []string{"--resume=" + session} },
		},
		"qwen": {
			switches: `-d --debug -s --sandbox -y --yolo -c --continue --bare --safe-mode --insecure --chat-recording --telemetry
				--telemetry-log-prompts --experimental-lsp --openai-logging --screen-reader --include-partial-messages --fork-session`,
			lists: `--fallback-model --allowed-mcp-server-names --allowed-tools -e --extensions --include-directories --add-dir
				--core-tools --exclude-tools --disabled-slash-commands`,
			opening:     "-p --prompt",
			choosers:    "--session-id -r --resume -c --continue",
			forks:       "--fork-session",
			unsupported: "-i --prompt-interactive --worktree --acp --input-format=stream-json --chat-recording=false --no-chat-recording",
			naming:      "--session-id",
			resume:      resumeWith("--resume"),
		},
		"pi": {
			print: "-p",
			switches: `-p --print -c --continue -nt --no-tools -nbt --no-builtin-tools -ne --no-extensions --no-mcp -ns --no-skills
				-np --no-prompt-templates --no-themes -nc --no-context-files --verbose -a --approve -na --no-approve --offline`,
			choosers:    "--session-id --session -c --continue",
			forks:       "--fork",
			unsupported: "--no-session --session-dir --agent-dir -r --resume --mode=rpc",
			naming:      "--session-id",
			resume:      resumeWith("--session"),
		},
	}[host]
	return d, ok
}

func resumeWith(flag string) func(string) []string {
	return func(session string) []string { return []string{flag, session} }
}
