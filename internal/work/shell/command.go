// Package shell turns a script into the simple commands that it runs, seen
// through their wrappers, with what the script's exit code says about each.
package shell

import (
	"slices"
	"strings"
)

// None is the value of an index that refers to no Command.
const None = -1

// A Command is one simple command. Its indexes refer to earlier commands of the same script.
type Command struct {
	// Name is the program's lower-case base name. It is empty for a bare redirection.
	Name string
	// Program is the program as written, and Args what follows it. Quotes are
	// removed; an expansion that cannot be worked out keeps its "$".
	Program string
	Args    []string
	// Launcher is what found the program, such as "uv run" or "python -m".
	Launcher []string
	// Env lists the NAME=value settings made for this command alone.
	Env []string
	// Dir is where the script had moved to; empty if it had not.
	Dir string
	// Writes lists the files that its output is redirected to.
	Writes []Write
	// Stdin is the text of a here-document.
	Stdin string

	// Proven means that the script can exit 0 only if this command did.
	Proven bool
	// Suspect means that a failure of this command can become the script's.
	Suspect bool
	// After is the command that must succeed for this one to run, and Else the one that must fail.
	After, Else int
	// Conditional means that it is in a branch or loop that may not be taken.
	Conditional bool

	Background bool
	// Piped means that its output goes to the next command.
	Piped bool
	// Captured means that its output goes into a substitution.
	Captured bool
	// Privileged means that it runs under sudo or the like.
	Privileged bool
	// Remote means that it runs in a container or on another machine.
	Remote bool
	// Fed means that xargs adds arguments which the script does not show.
	Fed bool
}

// A Write is a redirection of output to a file.
type Write struct {
	Path   string
	Append bool
}

// String gives the command as it could be typed, with its launcher but no other wrapper.
func (c *Command) String() string {
	var b strings.Builder
	for _, w := range c.Launcher {
		b.WriteString(w)
		b.WriteByte(' ')
	}
	b.WriteString(c.Program)
	for _, w := range c.Args {
		b.WriteByte(' ')
		if w == "" || strings.ContainsAny(w, " \t\n|&;<>()'\"") {
			w = "'" + strings.ReplaceAll(w, "'", `'\''`) + "'"
		}
		b.WriteString(w)
	}
	return b.String()
}

// Has reports whether any of the flags is given, alone or as flag=value.
func (c *Command) Has(flags ...string) bool {
	for _, a := range c.Args {
		if name, _, _ := strings.Cut(a, "="); slices.Contains(flags, name) {
			return true
		}
	}
	return false
}

// HasLetter reports whether a one-letter flag is given, alone or in a group such as -rf.
func (c *Command) HasLetter(letter byte) bool {
	return slices.ContainsFunc(c.Args, func(a string) bool {
		return len(a) > 1 && len(a) < 7 && a[0] == '-' && a[1] != '-' && strings.IndexByte(a, letter) > 0
	})
}

// Value returns what the first of the flags to be given is set to.
func (c *Command) Value(flags ...string) string {
	for i, a := range c.Args {
		name, value, joined := strings.Cut(a, "=")
		switch {
		case !slices.Contains(flags, name):
		case joined:
			return value
		case i+1 < len(c.Args):
			return c.Args[i+1]
		}
	}
	return ""
}

// Operands returns the arguments that are neither flags nor the values of the flags named.
func (c *Command) Operands(valued ...string) []string {
	if !slices.ContainsFunc(c.Args, isFlag) {
		return c.Args
	}
	operands := make([]string, 0, len(c.Args))
	for i := 0; i < len(c.Args); i++ {
		switch a := c.Args[i]; {
		case !isFlag(a):
			operands = append(operands, a)
		case slices.Contains(valued, a):
			i++
		}
	}
	return operands
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// programName reduces a program's path to the name that it is known by.
func programName(program string) string {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	if at := strings.IndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	for _, ext := range [...]string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, ext)
	}
	switch base := strings.TrimRight(name, "0123456789."); base {
	case "python", "pypy", "py":
		return "python"
	case "pip":
		return base
	}
	return name
}
