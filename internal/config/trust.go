package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/atomicfile"
)

// ProjectFileName is the name of a project's settings.
const ProjectFileName = ".doneyet.toml"

// A Standing is how a project's file compares with what the user approved.
type Standing uint8

// The standings. Only a Trusted file has any effect.
const (
	Untrusted Standing = iota
	Trusted
	Edited
	Deleted
)

// A ProjectFile is a project's settings, as they were when they were read.
type ProjectFile struct {
	Path     string
	Standing Standing

	content []byte
	readErr error
	// approvalPath is empty where there is no state folder.
	approvalPath string
}

const approvalVersion = 1

// An approval is the stored record of one trusted file.
type approval struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	SHA256  string `json:"sha256"`
}

// FindProjectFile returns the nearest project file that exists or was trusted.
func FindProjectFile(getenv func(string) string, dir string) (ProjectFile, bool) {
	files := projectFiles(getenv, dir)
	if len(files) == 0 {
		return ProjectFile{}, false
	}
	return files[0], true
}

// projectFiles looks from dir up to the top of its Git work tree. It goes on
// past the first file, so that a new one in a subfolder can't hide a trusted one.
func projectFiles(getenv func(string) string, dir string) []ProjectFile {
	state, _ := StateDir(getenv) // without one, nothing is trusted
	var files []ProjectFile
	for d := range upwards(canonical(dir)) {
		if p, ok := openProjectFile(filepath.Join(d, ProjectFileName), state); ok {
			files = append(files, p)
		}
		if exists(filepath.Join(d, ".git")) {
			break
		}
	}
	return files
}

func openProjectFile(path, state string) (p ProjectFile, found bool) {
	p.Path = path
	p.content, p.readErr = readFile(path)
	if state != "" {
		p.approvalPath = filepath.Join(state, "trust", digest([]byte(path))+".json")
	}
	approved, wasTrusted := p.approvedDigest()
	switch {
	case p.readErr != nil && !exists(path):
		p.Standing = Deleted
		return p, wasTrusted
	case !wasTrusted:
		p.Standing = Untrusted
	case p.readErr == nil && approved == digest(p.content):
		p.Standing = Trusted
	default:
		p.Standing = Edited
	}
	return p, true
}

func (p ProjectFile) approvedDigest() (string, bool) {
	data, err := readFile(p.approvalPath)
	var a approval
	if err != nil || json.Unmarshal(data, &a) != nil || a.Version != approvalVersion {
		return "", false
	}
	return a.SHA256, true
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (p ProjectFile) dir() string { return filepath.Dir(p.Path) }

func (p ProjectFile) note() string {
	switch p.Standing {
	case Edited:
		return p.Path + ` has changed since you trusted it, so its settings, and any verifier, are off. Review it with "doneyet trust".`
	case Deleted:
		return p.Path + `, which you trusted, is gone, and any verifier with it. Restore it, or run "doneyet trust --revoke".`
	}
	return p.Path + ` has no effect until you approve it with "doneyet trust".`
}

// Entries lists what the file sets.
func (p ProjectFile) Entries() ([]Entry, error) {
	if p.readErr != nil {
		return nil, p.readErr
	}
	s := Defaults()
	if err := s.applyFile(p.Path, p.content, p.dir()); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(s.Entries(), func(e Entry) bool { return e.Origin == "" }), nil
}

// Trust approves the content that was read, whatever the file holds by now.
func (p ProjectFile) Trust() error {
	if p.approvalPath == "" {
		return errNoHome
	}
	data, err := json.Marshal(approval{approvalVersion, p.Path, digest(p.content)}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return atomicfile.Write(p.approvalPath, data)
}

// Revoke forgets any approval.
func (p ProjectFile) Revoke() error {
	if err := os.Remove(p.approvalPath); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
