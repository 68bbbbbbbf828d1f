package work

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// An edit is a change to one file, before it is known to have happened.
type edit struct {
	transcript.FileChange
	// dir is where the command that makes it runs.
	dir string
	// restores means that the file goes back to an earlier state, from git or a backup.
	restores bool
	// regardless means that the file is written even if the command fails, as by a redirection.
	regardless bool
	// moved means that a deleted file lives on under another name.
	moved bool
	// inert means that the project's code stays as it was, as after touch or making a copy.
	inert bool
}

// fileEdits adds the files that a step's words say it writes.
func (s *step) fileEdits() {
	for _, w := range s.Writes {
		s.touch(w.Path, edit{FileChange: transcript.FileChange{New: printed(s.Command), Whole: !w.Append}, regardless: true})
	}
	switch s.Name {
	case "tee":
		for _, name := range s.Operands() {
			s.touch(name, edit{FileChange: transcript.FileChange{New: s.Stdin, Whole: !s.Has("-a", "--append")}})
		}
	case "touch", "truncate":
		s.touchAll(s.Operands("-s", "-t", "-d", "-r"), edit{inert: s.Name == "touch"})
	case "rm", "unlink":
		s.touchAll(s.Operands(), edit{FileChange: transcript.FileChange{Deleted: true}})
	case "cp", "mv", "ln", "install":
		s.transfer(s.Operands("-m"), s.Name == "mv")
	case "sed", "gsed", "perl", "yq", "awk", "gawk":
		if editsInPlace(s.Command) {
			s.inPlace()
		}
	case "apply_patch", "applypatch":
		for _, change := range transcript.ParsePatch(s.Stdin + word(s.Args, 0)) {
			s.touch(change.Path, edit{FileChange: change})
		}
	case "dd":
		s.touch(s.Value("of"), edit{})
	case "wget":
		s.touch(s.Value("-O", "--output-document"), edit{})
	default:
		s.namedOutput()
	}
	if s.Fed && s.nature == acts {
		s.nature = generates
	}
}

// namedOutput adds the file after -o or --output.
func (s *step) namedOutput() {
	if s.nature >= prints && s.Name != "curl" && s.Name != "sort" || oneOf(s.Name, "git", "kubectl", "pytest", "ssh", "scp", "unzip") {
		return
	}
	name := s.Value("-o", "--output", "--out", "-out", "--outfile", "--output-file")
	if !strings.Contains(name, "=") && (strings.ContainsAny(name, "./") || s.check != nil && s.check.kind == Build) {
		s.touch(name, edit{})
	}
}

func (s *step) touch(name string, e edit) {
	switch {
	case name == "" || name == "-" || strings.HasPrefix(name, "/dev/"):
	case s.Remote || strings.ContainsAny(name, "*?{") || strings.Contains(name, "$") && !hasPrefix(name, "$HOME/", "$TMPDIR/"):
		s.nature = min(s.nature, generates)
	default:
		e.Path, e.dir = shell.Join(s.Dir, name), s.Dir
		s.edits = append(s.edits, e)
	}
}

func (s *step) touchAll(names []string, e edit) {
	for _, name := range names {
		s.touch(name, e)
	}
}

// transfer adds the files that cp or mv writes, and those that mv takes away.
func (s *step) transfer(names []string, moves bool) {
	if len(names) < 2 || s.Has("-t") {
		s.nature = generates
		return
	}
	sources, target := names[:len(names)-1], names[len(names)-1]
	for _, source := range sources {
		to := target
		if len(sources) > 1 || hasSuffix(target, "/", ".") || path.Ext(target) == "" && path.Ext(source) != "" && !isBackup(source) {
			to = path.Join(target, baseName(source))
		}
		if path.Ext(source) == "" {
			s.nature = generates // it may be a directory
		}
		s.touch(to, edit{restores: isBackup(source), inert: !moves && baseName(to) == baseName(source) && !isTemporary(source)})
		if moves {
			s.touch(source, edit{FileChange: transcript.FileChange{Deleted: true}, moved: true})
		}
	}
}

func isBackup(name string) bool {
	return contains(strings.ToLower(baseName(name)), ".bak", "backup", ".orig", ".save", ".good", "~")
}

// inPlace adds the files that sed -i or the like rewrites.
func (s *step) inPlace() {
	names := slices.DeleteFunc(slices.Clone(s.Operands("-e", "-pe", "-f")), func(name string) bool { return name == "" })
	script := s.Value("-e", "-pe")
	if script == "" {
		script, names = word(names, 0), from(names, 1)
	}
	var e edit
	if len(script) > 2 && script[0] == 's' {
		if parts := strings.Split(script[2:], script[1:2]); len(parts) == 3 {
			e.Old, e.New = strings.ReplaceAll(parts[0], `\`, ""), strings.ReplaceAll(parts[1], `\`, "")
		}
	}
	s.touchAll(names, e)
}

// printed returns the text that a command writes, where the script spells it out.
func printed(c *shell.Command) string {
	switch c.Name {
	case "cat":
		return c.Stdin
	case "echo", "printf":
		return strings.Join(c.Operands(), " ")
	}
	return ""
}
