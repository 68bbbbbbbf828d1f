package work

import "strings"

// patch adds the files of an apply_patch envelope that was run from the shell.
func (s *step) patch(text string) {
	var e edit
	var before, after strings.Builder
	flush := func() {
		e.Old, e.New = before.String(), after.String()
		s.touch(e.Path, e)
		e, before, after = edit{}, strings.Builder{}, strings.Builder{}
	}
	for line := range strings.Lines(text) {
		header, name, _ := strings.Cut(line, " File: ")
		switch {
		case oneOf(header, "*** Add", "*** Update", "*** Delete"):
			flush()
			e.Path, e.Whole, e.Deleted = strings.TrimSpace(name), header == "*** Add", header == "*** Delete"
		case line[0] == '-':
			before.WriteString(line[1:])
		case line[0] == '+':
			after.WriteString(line[1:])
		}
	}
	flush()
}
