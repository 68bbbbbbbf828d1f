package transcript

import (
	"context"
	"io"
)

const maxForks = 8

// A Fork names the session whose file, up to a size, is this one's earlier history.
type Fork struct {
	Session string
	Size    int64
}

// followForks extends w into the files of the sessions that it was forked from,
// until its objective is in view. A parent that cannot be read leaves w clipped.
func (w *window) followForks(ctx context.Context, path string, o Options) {
	for n := 0; n < maxForks && w.about.Fork != nil && !w.opened && !w.clipped; n++ {
		parent := readParent(ctx, w.format.Parent(path, w.about.Fork.Session), w.about.Fork.Size, o)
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
		w.opened, w.clipped, w.about.Fork = parent.opened, parent.clipped, parent.about.Fork
	}
}

// readParent reads the first size bytes of the file at path, or returns nil.
func readParent(ctx context.Context, path string, size int64, o Options) *window {
	f, err := open(ctx, path)
	if err != nil {
		return nil
	}
	defer f.Close()
	w, _ := readWindow(ctx, io.NewSectionReader(f, 0, size), o) // nil on an error
	return w
}
