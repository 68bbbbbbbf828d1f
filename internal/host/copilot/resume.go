package copilot

import "github.com/doneyet-dev/doneyet/internal/host"

// dialect lists no switches, since Copilot CLI takes no plain words.
func dialect() *host.Dialect {
	return &host.Dialect{
		Lists:       "--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url",
		Opening:     "-p --prompt -n --name --attachment",
		Choosers:    "--session-id -r --resume --continue",
		Unsupported: "-i --interactive --acp --connect --trust-folder",
		Naming:      "--session-id",
		Resume:      func(session string) []string { return []string{"--resume=" + session} },
	}
}
