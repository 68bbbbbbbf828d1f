// Package snapshot remembers a project's files as they were, and tells what has
// changed since, by whatever means.
package snapshot

import (
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	maxFiles = 500_000
	// A larger file, and any after the first maxTotalBytes, is compared by its size and times alone.
	maxFileBytes  = 1 << 20
	maxTotalBytes = 512 << 20
)

var errTooLarge = fmt.Errorf("the project has over %d files", maxFiles)

// A Kind is how a file changed.
type Kind string

// The kinds of change.
const (
	Added    Kind = "added"
	Modified Kind = "modified"
	Deleted  Kind = "deleted"
)

// A Change is one file that is not as it was.
type Change struct {
	// Path is from the project's top, with forward slashes.
	Path string `json:"path"`
	Kind Kind   `json:"change"`
	// Ignored means that Git ignores the file.
	Ignored bool `json:"-"`
	// Time is when it was last written, and zero if it is gone.
	Time time.Time `json:"-"`
	// Before and After are its text, if that was to be kept.
	Before, After string `json:"-"`
}

// Options say what a Snapshot holds.
type Options struct {
	// Keep picks the files whose text is kept.
	Keep func(path string, content []byte) bool
	// Except are files and folders that are no part of the project.
	Except []string
}

// A Snapshot is a project as it was at first, and at the latest Scan.
type Snapshot struct {
	root string
	keep func(string, []byte) bool
	seed maphash.Seed
	now  map[string]*file
	// first has each file that was ever seen to change, as it was at first: nil if it was not there.
	first map[string]*file
	scans int
	// skipped is never looked at. ignored is what Git ignores of the rest.
	skipped, ignored map[string]bool
}

type file struct {
	stamp stamp
	sum   uint64
	text  string
	// seen is the latest scan that found it.
	seen int
}

// Take reads the project under root.
func Take(ctx context.Context, root string, o Options) (*Snapshot, error) {
	s := &Snapshot{
		root: root, keep: o.Keep, seed: maphash.MakeSeed(),
		now: map[string]*file{}, first: map[string]*file{}, skipped: map[string]bool{}, ignored: map[string]bool{},
	}
	for _, path := range o.Except {
		s.Except(path)
	}
	s.learnIgnored(ctx, nil, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	found, err := s.walk(ctx)
	if err != nil {
		return nil, err
	}
	s.update(found)
	return s, nil
}

// Except leaves a file or folder out from now on.
func (s *Snapshot) Except(path string) {
	name := s.Name(path)
	s.skipped[name] = true
	delete(s.first, name)
	delete(s.now, name)
}

// Name gives a path of this machine as a Change would.
func (s *Snapshot) Name(path string) string {
	path, _ = filepath.Abs(path)
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	name, _ := filepath.Rel(s.root, path)
	return filepath.ToSlash(name)
}

// Scan looks again, and returns what changed since the last look. It reads only
// the files whose size or times differ.
func (s *Snapshot) Scan(ctx context.Context) ([]Change, error) {
	found, err := s.walk(ctx)
	if err != nil {
		return nil, err
	}
	before := s.update(s.withoutIgnoredFolders(ctx, found))
	for path, was := range before {
		if _, known := s.first[path]; !known {
			s.first[path] = was
		}
	}
	return s.changesSince(before), nil
}

// update returns the files that it replaced, with nil for those that are new.
func (s *Snapshot) update(found []entry) map[string]*file {
	s.scans++
	before, room := map[string]*file{}, int64(maxTotalBytes)
	for _, e := range found {
		f := s.now[e.path]
		if f == nil || f.stamp != e.stamp {
			before[e.path] = f
			f = s.read(e, &room)
			s.now[e.path] = f
		}
		f.seen = s.scans
	}
	for path, f := range s.now {
		if f.seen != s.scans {
			before[path] = f
			delete(s.now, path)
		}
	}
	return before
}

func (s *Snapshot) read(e entry, room *int64) *file {
	f := &file{stamp: e.stamp, sum: maphash.Comparable(s.seed, e.stamp)}
	path := filepath.Join(s.root, e.path)
	if !e.stamp.regular || e.stamp.size > min(maxFileBytes, *room) {
		return f
	}
	if content, err := os.ReadFile(path); err == nil {
		*room -= e.stamp.size
		f.sum = maphash.Bytes(s.seed, content) + e.stamp.mode
		if s.keep != nil && s.keep(e.path, content) {
			f.text = string(content)
		}
	}
	return f
}

// Changes lists what differs from the start, as of the latest Scan.
func (s *Snapshot) Changes() []Change { return s.changesSince(s.first) }

func (s *Snapshot) changesSince(before map[string]*file) (changes []Change) {
	for _, path := range slices.Sorted(maps.Keys(before)) {
		was, now := before[path], s.now[path]
		if was == now || was != nil && now != nil && was.sum == now.sum {
			continue
		}
		c := Change{Path: path, Kind: Deleted, Ignored: s.ignored[path]}
		if now != nil {
			c.Kind, c.After, c.Time = Modified, now.text, time.Unix(0, now.stamp.changed)
		}
		if was == nil {
			c.Kind = Added
		} else {
			c.Before = was.text
		}
		changes = append(changes, c)
	}
	return changes
}

// Knows reports whether any file, now or at the start, has a path that match accepts.
func (s *Snapshot) Knows(match func(path string) bool) bool {
	for _, files := range []map[string]*file{s.now, s.first} {
		for path, f := range files {
			if f != nil && match(path) {
				return true
			}
		}
	}
	return false
}
