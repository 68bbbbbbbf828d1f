package gemini

import "github.com/doneyet-dev/doneyet/internal/host"

func dialect() *host.Dialect {
	return &host.Dialect{
		Switches:    "-d --debug -s --sandbox -y --yolo --skip-trust --screen-reader --raw-output --accept-raw-output-risk",
		Lists:       "--include-directories",
		Opening:     "-p --prompt",
		Choosers:    "--session-id -r --resume --session-file",
		Unsupported: "-i --prompt-interactive -w --worktree --acp --experimental-acp",
		Naming:      "--session-id",
		Meter:       host.MeterOf(meteredMessage.usage),
		Resume:      host.ResumeWith("--resume"),
	}
}
