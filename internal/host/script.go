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

// A Script is the wiring of a host that has no command hooks, but loads
// JavaScript from a folder.
type Script struct{ Path, Source string }

// read returns the file's content, and whether doneyet wrote it.
func (s Script) read() (content []byte, ours bool, err error) {
	content, err = ReadIfExists(s.Path)
	return content, bytes.HasPrefix(content, []byte(scriptMark)), err
}

// Install implements Wiring.
func (s Script) Install(o Options) ([]Change, error) {
	old, ours, err := s.read()
	if err != nil {
		return nil, err
	}
	if old != nil && !ours {
		return nil, fmt.Errorf("%s is in the way, and doneyet did not write it", s.Path)
	}
	source := strings.Replace(s.Source, programLine+`"doneyet"`, programLine+Quote(o.Program), 1)
	return []Change{{Path: s.Path, Old: old, New: []byte(source)}}, nil
}

// Uninstall implements Wiring.
func (s Script) Uninstall(Options) ([]Change, error) {
	old, ours, err := s.read()
	if !ours {
		return nil, err
	}
	return []Change{{Path: s.Path, Old: old}}, nil
}

// Entries implements Wiring.
func (s Script) Entries(Options) ([]Entry, error) {
	content, ours, err := s.read()
	if !ours {
		return nil, err
	}
	_, rest, _ := bytes.Cut(content, []byte(programLine))
	literal, _, _ := bytes.Cut(rest, []byte("\n"))
	program := Payload{"program": bytes.TrimRight(literal, ";\r")}.Text("program")
	return []Entry{{Path: s.Path, Command: program + " hook", Program: program, Timeout: Timeout}}, nil
}

// DecodeScript reads what doneyet's own scripts send.
func DecodeScript(p Payload, s *Stop) {
	s.Stamp = p.Text("leaf_id")
	s.PlanMode = p.Flag("plan_mode")
	switch p["unattended"].Kind() {
	case 't':
		s.Attendance = Unattended
	case 'f':
		s.Attendance = Attended
	}
}
