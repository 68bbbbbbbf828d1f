// Package pause keeps the off switch. Each pause is a file of its own, so that
// no change needs a lock.
package pause

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/atomicfile"
	"github.com/doneyet-dev/doneyet/internal/store"
)

const (
	version   = 1
	folder    = "paused"
	extension = ".json"
)

// A Pause withholds all nudges.
type Pause struct {
	Version int `json:"version"`
	// Project is the folder that it covers, with all below it. Empty means everywhere.
	Project string `json:"project,omitempty"`
	// Until is zero for a pause that lasts until it is lifted.
	Until time.Time `json:"until,omitzero"`

	path string
	// damage is set for a file that cannot be read.
	damage error
}

// String says where and for how long, to follow the word "paused".
func (p *Pause) String() string {
	s := "everywhere"
	if p.Project != "" {
		s = "in " + p.Project
	}
	if !p.Until.IsZero() {
		s += " until " + p.Until.Local().Format("Jan 2 15:04")
	}
	return s
}

// Begin starts a pause for project, or with "" for all, in place of any other
// for it. state is doneyet's state folder.
func Begin(state, project string, until time.Time) (*Pause, error) {
	p := &Pause{Version: version, Project: project, Until: until, path: filepath.Join(state, folder, store.Digest(project)+extension)}
	data, err := json.Marshal(p, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	if err := remove(p.announcement()); err != nil {
		return nil, err
	}
	return p, atomicfile.Write(p.path, append(data, '\n'))
}

// Find returns the pause that covers project at the given time, or nil. A
// damaged pause is an error, because it may be the one.
func Find(state, project string, now time.Time) (*Pause, error) {
	pauses, err := list(state)
	for _, p := range pauses {
		if p.damage == nil && p.covers(project) && !p.over(now) {
			return p, nil
		}
		err = cmp.Or(err, p.damage)
	}
	return nil, err
}

// Lift ends the pauses that cover project, or with "" every pause, and returns
// them. It also clears away those that are over or damaged.
func Lift(state, project string, now time.Time) ([]*Pause, error) {
	pauses, err := list(state)
	var lifted []*Pause
	for _, p := range pauses {
		if p.damage == nil && !p.over(now) {
			if project != "" && !p.covers(project) {
				continue
			}
			lifted = append(lifted, p)
		}
		err = errors.Join(err, remove(p.path), remove(p.announcement()))
	}
	return lifted, err
}

// Announce reports whether the user has yet to be told of p by a hook, and
// takes it that they now will be.
func (p *Pause) Announce() bool {
	f, err := os.OpenFile(p.announcement(), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		f.Close()
	}
	return !errors.Is(err, fs.ErrExist)
}

func (p *Pause) announcement() string { return strings.TrimSuffix(p.path, extension) + ".told" }

func (p *Pause) over(now time.Time) bool { return !p.Until.IsZero() && !now.Before(p.Until) }

func (p *Pause) covers(project string) bool {
	rel, err := filepath.Rel(p.Project, project)
	return p.Project == "" || err == nil && filepath.IsLocal(rel)
}

func list(state string) ([]*Pause, error) {
	dir := filepath.Join(state, folder)
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var pauses []*Pause
	for _, f := range files {
		if filepath.Ext(f.Name()) != extension || strings.HasPrefix(f.Name(), ".") {
			continue
		}
		p := &Pause{path: filepath.Join(dir, f.Name())}
		data, err := os.ReadFile(p.path)
		if errors.Is(err, fs.ErrNotExist) {
			continue // It has just been lifted.
		}
		if err != nil || json.Unmarshal(data, p, jsontext.AllowInvalidUTF8(true)) != nil || p.Version != version {
			p.damage = fmt.Errorf(`the pause in %s cannot be read ("doneyet resume" clears it)`, p.path)
		}
		pauses = append(pauses, p)
	}
	return pauses, err
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
