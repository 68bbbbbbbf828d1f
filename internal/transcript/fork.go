package transcript

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const maxForks = 8

// followForks extends w into the files of the sessions that it was forked from,
// until its objective is in view. A parent that cannot be read leaves w clipped.
func (w *window) followForks(ctx context.Context, path string, o Options) {
	for n := 0; n < maxForks && w.about.fork != nil && !w.opened && !w.clipped; n++ {
		parent := readParent(ctx, path, w.about.fork, o)
		if parent == nil {
			return
		}
		// A position in another file would mislead, so cite the record that refers to it.
		for _, e := range parent.live {
			e.pos = Position{Line: 1}
		}
		for _, r := range parent.leadIn {
			r.pos = Position{Line: 1}
		}
		w.live, w.leadIn, w.standing = append(w.live, parent.live...), parent.leadIn, nil
		w.opened, w.clipped, w.about.fork = parent.opened, parent.clipped, parent.about.fork
	}
}

// readParent finds a rollout beside path, or under another day of the same sessions folder.
func readParent(ctx context.Context, path string, from *fork, o Options) *window {
	if from.session == "" || strings.Trim(from.session, "0123456789abcdefABCDEF-") != "" {
		return nil
	}
	name := "rollout-*-" + from.session + ".jsonl"
	day, _ := filepath.Abs(filepath.Dir(path))
	found := globUnder(day, name)
	if sessions := filepath.Join(day, "..", "..", ".."); found == "" && filepath.Base(sessions) == "sessions" {
		found = globUnder(sessions, "*/*/*/"+name)
	}
	if found == "" {
		return nil
	}
	f, err := open(ctx, found)
	if err != nil {
		return nil
	}
	defer f.Close()
	w, _ := readWindow(ctx, io.NewSectionReader(f, 0, from.size), o) // nil on an error
	return w
}

func globUnder(dir, pattern string) string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern) // the pattern is well formed
	if len(matches) == 0 {
		return ""
	}
	return filepath.Join(dir, matches[0])
}
