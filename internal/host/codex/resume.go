package codex

import (
	"io"
	"os/exec"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
)

func dialect() *host.Dialect {
	return &host.Dialect{
		Subcommand: "exec e",
		Switches: `--json --oss --search --full-auto --yolo --approve-for-me --dangerously-bypass-approvals-and-sandbox
			--dangerously-bypass-hook-trust --skip-git-repo-check --strict-config --trust --ignore-user-config
			--ignore-rules --last --all`,
		Lists:       "-i --image",
		Opening:     "-i --image --last --all",
		Unsupported: "--ephemeral --worktree --cloud --remote --uncommitted --base --commit",
		Meter:       host.MeterOf(tokenCount.usage),
		Resume:      func(session string) []string { return []string{"resume", session, "-"} },
		Watch:       watch,
		SessionIn:   sessionIn,
	}
}

func watch(l host.Line, cmd *exec.Cmd, w io.Writer) {
	if _, asJSON := l.Flag("--json"); asJSON {
		cmd.Stdout = w
	} else {
		cmd.Stderr = w
	}
}

func sessionIn(output string) string {
	const uuidLength = 36
	for _, label := range []string{"\nsession id: ", `"thread_id":"`} {
		if _, rest, _ := strings.Cut(output, label); len(rest) >= uuidLength {
			return rest[:uuidLength]
		}
	}
	return ""
}
