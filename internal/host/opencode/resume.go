package opencode

import "github.com/doneyet-dev/doneyet/internal/host"

func dialect() *host.Dialect {
	return &host.Dialect{
		Subcommand:  "run",
		Switches:    "-c --continue --fork --print-logs --pure --thinking --auto",
		Lists:       "-f --file",
		Opening:     "-f --file --command --title",
		Choosers:    "-s --session -c --continue",
		Forks:       "--fork",
		Unsupported: "-i --interactive --attach",
		Resume:      host.ResumeWith("--session"),
		Open:        open,
	}
}
