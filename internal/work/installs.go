package work

import "github.com/doneyet-dev/doneyet/internal/transcript"

// addsPackage reports whether a step adds a package by name, or takes one out again.
func addsPackage(s *step) (adds, removes bool) {
	operands := s.Operands("-r", "--requirement", "-e", "--prefix")
	if s.Name == "uv" && word(operands, 0) == "pip" {
		operands = operands[1:]
	}
	if len(operands) < 2 || operands[1] == "." || !oneOf(s.Name, "npm", "pnpm", "yarn", "bun", "pip", "pip3", "uv", "poetry", "cargo", "go", "bundle", "composer") {
		return false, false
	}
	tool := oneOf(s.Name, "go", "cargo") && operands[0] == "install" || s.Has("-g", "--global")
	return !tool && oneOf(operands[0], "install", "i", "add", "get", "require"), oneOf(operands[0], "uninstall", "remove", "rm")
}

// noteInstall keeps the latest call that added a dependency, until one is removed.
func (r *reader) noteInstall(s *step) {
	switch adds, removes := addsPackage(s); {
	case adds:
		r.Install = &Install{Event: r.event, Command: quote(s.String()), Pos: r.pos}
	case removes:
		r.Install = nil
	}
}

// An Install is a command that added a dependency to the project.
type Install struct {
	Event   int
	Command string
	Pos     transcript.Position
}
