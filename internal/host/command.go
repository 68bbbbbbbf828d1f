package host

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/proc"
)

// A Shell is what a host hands an entry's command to.
type Shell uint8

// The shells.
const (
	POSIX Shell = iota
	GitBash
	PowerShell
	CmdExe
)

// Shell returns the shell of a host that uses onWindows there.
func (m Machine) Shell(onWindows Shell) Shell {
	if m.Windows() {
		return onWindows
	}
	return POSIX
}

// call returns the words that start program. A path that needs no quotes gets
// none, and so works in whichever shell a host really uses.
func (sh Shell) call(program string) string {
	if sh == CmdExe {
		if isPlain(strings.ReplaceAll(program, `\`, "/")) {
			return program
		}
		return `"` + program + `"`
	}
	if sh != POSIX {
		program = strings.ReplaceAll(program, `\`, "/")
	}
	switch {
	case isPlain(program):
		return program
	case sh == PowerShell:
		// PowerShell takes typographic quotes for quotes too.
		return "& '" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(program) + "'"
	}
	return "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
}

func isPlain(s string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+:"
	return strings.Trim(s, plain) == ""
}

func (sh Shell) command(line string) *exec.Cmd {
	switch sh {
	case GitBash:
		// The bash on the PATH is often that of WSL, which has other paths.
		git, _ := exec.LookPath("git")
		if bash, err := exec.LookPath(filepath.Join(git, "..", "..", "bin", "bash")); err == nil {
			return exec.Command(bash, "-c", line)
		}
		return exec.Command("bash", "-c", line)
	case PowerShell:
		return exec.Command("powershell", "-NoProfile", "-Command", line)
	}
	return proc.Shell(line)
}

// A hookCommand is a command that does nothing but run the hook.
type hookCommand struct {
	// variables and flags are the user's own additions, as they were written.
	variables, program, flags string
	// background means that it has BackgroundFlag.
	background bool
}

// bare is the command with no guard.
func (c hookCommand) bare(sh Shell) string {
	command := c.variables + sh.call(c.program) + " hook"
	if c.background {
		command += " " + BackgroundFlag
	}
	return command + c.flags
}

func (c hookCommand) text(sh Shell) string {
	g := sh.guard(c.background)
	return g.before + c.bare(sh) + g.after
}

// parse recognises a command that runs "hook" of self, or of any other copy of
// doneyet. One that also does something else is the user's, and is left alone.
func (sh Shell) parse(command, self string) (c hookCommand, ok bool) {
	command, _ = unguard(command)
	rest := strings.TrimPrefix(command, "& ")
	for c.program, rest, ok = sh.word(rest); ok && isAssignment(c.program); c.program, rest, ok = sh.word(rest) {
		c.variables = command[:len(command)-len(rest)] + " "
	}
	if !ok || !isDoneyet(c.program) && sh.call(c.program) != sh.call(self) {
		return c, false
	}
	if sh == PowerShell {
		c.program = strings.NewReplacer("‘‘", "‘", "’’", "’").Replace(c.program)
	}
	verb, rest, ok := sh.word(rest)
	c.flags, c.background = strings.CutPrefix(rest, " "+BackgroundFlag)
	for ok && rest != "" {
		_, rest, ok = sh.word(rest)
	}
	return c, ok && verb == "hook"
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && !strings.ContainsAny(name, `/\`)
}

func isDoneyet(program string) bool {
	name := strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/")))
	rest, ok := strings.CutPrefix(name, "doneyet")
	return ok && (rest == "" || strings.ContainsAny(rest[:1], ".-_ ") && path.Ext(name) != ".sh")
}

// word unquotes the first word of s. It fails on an operator or an open quote.
func (sh Shell) word(s string) (word, rest string, ok bool) {
	s = strings.TrimLeft(s, " \t")
	var b strings.Builder
	var open byte
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\'' && open == c && sh == PowerShell && strings.HasPrefix(s[i+1:], "'"),
			c == '\\' && open == 0 && i+1 < len(s) && (sh == POSIX || sh == GitBash):
			i++
			b.WriteByte(s[i])
		case open != 0 && c == open:
			open = 0
		case open != 0:
			b.WriteByte(c)
		case c == '"' || c == '\'' && sh != CmdExe:
			open = c
		case c == ' ' || c == '\t':
			return b.String(), s[i:], true
		case strings.IndexByte(";&|`\n", c) >= 0:
			return "", "", false
		default:
			b.WriteByte(c)
		}
	}
	return b.String(), "", open == 0 && s != ""
}

// SameFile reports whether two paths are the same or lead to one file.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
