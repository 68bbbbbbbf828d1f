package host

import (
	"bytes"
	"fmt"
	"strings"
)

const (
	// scriptMark begins each script, and tells it from a file of the user's.
	scriptMark = "// Written by `doneyet install`"
	// programLine begins the line of a script that names the program.
	programLine = "const PROGRAM = "
)

// A script is the wiring of a host that has no command hooks, but loads
// JavaScript from a folder.
type script struct{ path, source string }

// read returns the file's content, and whether doneyet wrote it.
func (s script) read() (content []byte, ours bool, err error) {
	content, err = readIfExists(s.path)
	return content, bytes.HasPrefix(content, []byte(scriptMark)), err
}

func (s script) install(o Options) ([]Change, error) {
	old, ours, err := s.read()
	if err != nil {
		return nil, err
	}
	if old != nil && !ours {
		return nil, fmt.Errorf("%s is in the way, and doneyet did not write it", s.path)
	}
	source := strings.Replace(s.source, programLine+`"doneyet"`, programLine+quote(o.Program), 1)
	return []Change{{Path: s.path, Old: old, New: []byte(source)}}, nil
}

func (s script) uninstall(Options) ([]Change, error) {
	old, ours, err := s.read()
	if !ours {
		return nil, err
	}
	return []Change{{Path: s.path, Old: old}}, nil
}

func (s script) entries(Options) ([]Entry, error) {
	content, ours, err := s.read()
	if !ours {
		return nil, err
	}
	_, rest, _ := bytes.Cut(content, []byte(programLine))
	literal, _, _ := bytes.Cut(rest, []byte("\n"))
	program := payload{"program": bytes.TrimRight(literal, ";\r")}.text("program")
	return []Entry{{Path: s.path, Command: program + " hook", Program: program, Timeout: Timeout}}, nil
}

// decodeScript reads what doneyet's own scripts send.
func decodeScript(p payload, s *Stop) {
	s.Stamp = p.text("leaf_id")
	s.planMode = p.flag("plan_mode")
	switch p["unattended"].Kind() {
	case 't':
		s.attendance = unattended
	case 'f':
		s.attendance = attended
	}
}
