package drive

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/guard"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/snapshot"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// An effort is what one round really did.
type effort struct {
	// worked means that a file other than the checklist changed, ran that a
	// check or a command such as a commit ran, and ticked that the checklist changed.
	worked, ran, ticked bool
	// exists and changed tell of a file that a task names, for the run so far.
	exists, changed func(name string) bool
}

func (r *run) takeSnapshot(ctx context.Context) {
	except := slices.DeleteFunc(append(r.Except, r.Agent.Place().Path), func(path string) bool { return path == "" })
	r.files, r.blind = snapshot.Take(ctx, r.Project, snapshot.Options{Keep: guard.Covers, Except: except})
	if r.blind == nil {
		r.guard = guard.New(r.VerifyCommand, r.VerifyDir, r.files.Name)
	}
}

// scan returns the files that changed since it last looked.
func (r *run) scan(ctx context.Context) []snapshot.Change {
	if r.scanned = true; r.blind != nil {
		return nil
	}
	if path := r.Agent.Place().Path; path != "" {
		r.files.Except(path)
	}
	changes, err := r.files.Scan(ctx)
	if r.changes, r.scanned = r.files.Changes(), err == nil; ctx.Err() == nil {
		r.blind = err
	}
	return slices.DeleteFunc(changes, func(c snapshot.Change) bool {
		return c.Time.After(r.asideFrom) && !c.Time.After(r.asideUntil) || r.incidental(c)
	})
}

// fileTimeLag is how far the times of files may run behind the clock.
const fileTimeLag = 10 * time.Millisecond

// setAsideWritesSince keeps what judging wrote from passing for the next round's work.
func (r *run) setAsideWritesSince(start time.Time) {
	if !r.Judge.IsQuick() {
		r.asideFrom, r.asideUntil = start.Add(-fileTimeLag), time.Now()
		time.Sleep(fileTimeLag)
	}
}

// incidental reports whether a change is a by-product, such as this run's own output.
func (r *run) incidental(c snapshot.Change) bool {
	if c.Ignored || path.Ext(c.Path) == ".log" {
		return true
	}
	info, err := os.Stat(filepath.Join(r.Project, c.Path))
	return err == nil && slices.ContainsFunc([]io.Writer{r.Stdout, r.Stderr}, func(w io.Writer) bool {
		f, ok := w.(*os.File)
		if !ok {
			return false
		}
		own, err := f.Stat()
		return err == nil && os.SameFile(info, own)
	})
}

func (r *run) isChecklist(c snapshot.Change) bool {
	return r.Checklist != nil && c.Path == r.files.Name(r.Checklist.path)
}

// effortOf weighs a round's changes. Files also change by themselves, so they
// count only if the agent acted, or if its transcript records no actions at all.
func (r *run) effortOf(f *ledger.Ledger, changes []snapshot.Change) effort {
	start := 0
	for i, e := range f.Events {
		// A turn that a fault cut short belongs to the one that resumed it.
		if e.Kind == transcript.Nudge && r.faults == 0 {
			start = i
		}
	}
	acted := len(f.Work.Actions) == 0
	for _, a := range f.ActionsAfter(start) {
		acted = acted || ledger.Counts(a) && !r.onlyTicks(a.Call)
	}
	e := r.effortIn(changes)
	e.worked = acted && (e.worked || r.blind != nil)
	runs, effects := f.Work.Runs, f.Work.Effects
	e.ran = len(runs) > 0 && runs[len(runs)-1].Event > start || len(effects) > 0 && effects[len(effects)-1].Event > start
	return e
}

// effortIn is what the files alone show.
func (r *run) effortIn(changes []snapshot.Change) effort {
	return effort{
		worked: slices.ContainsFunc(changes, func(c snapshot.Change) bool { return !r.isChecklist(c) }),
		ticked: slices.ContainsFunc(changes, r.isChecklist),
		exists: r.exists, changed: r.changed,
	}
}

func (r *run) onlyTicks(call *transcript.Call) bool {
	other := func(c transcript.FileChange) bool { return filepath.Base(c.Path) != filepath.Base(r.Checklist.path) }
	return r.Checklist != nil && call.Tool == transcript.Edit && len(call.Changes) > 0 && !slices.ContainsFunc(call.Changes, other)
}

func (r *run) exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil || r.blind != nil || r.files.Knows(func(path string) bool { return means(name, path) })
}

func (r *run) changed(name string) bool {
	return slices.ContainsFunc(r.changes, func(c snapshot.Change) bool { return !r.isChecklist(c) && means(name, c.Path) })
}

// means reports whether a name may stand for a file or its folder. People leave out the first folders.
func means(name, file string) bool {
	return strings.Contains("/"+file+"/", "/"+path.Clean(filepath.ToSlash(name))+"/")
}
