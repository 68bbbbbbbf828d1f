// Package audit looks back: it replays the stops in past transcripts, and works
// out what live nudges led to. It changes nothing.
package audit

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// An Auditor replays transcripts. The zero Auditor is auto, offline.
type Auditor struct {
	Judge pipeline.Judge
	// Timeout, if set, is the deadline for each stop.
	Timeout time.Duration
	// Since leaves out earlier stops.
	Since time.Time
	// Project keeps the stops in this folder, or in a folder of this name.
	Project string
	// Brief keeps the text of only those stops that need looking at.
	Brief bool
	// Progress, if set, is told of bytes read, from any goroutine.
	Progress func(int64)
}

// turnsJudged bounds the cost of a stop, which keeps an audit linear however many
// stops share one request. It is over twice the nudges that a request gets by default.
const turnsJudged = 20

// A replay is what came of one file.
type replay struct {
	stops []Stop
	// brokeOff means that the file ends in the middle of a turn.
	brokeOff bool
	err      error
}

// Run replays files, on all cores. The report does not depend on their timing.
func (a Auditor) Run(ctx context.Context, files []File) Report {
	a.Judge.Replays = true
	replays := make([]replay, len(files))
	var jobs errgroup.Group
	jobs.SetLimit(runtime.GOMAXPROCS(0))
	for _, i := range largestFirst(files) {
		jobs.Go(func() error {
			replays[i] = a.replay(ctx, files[i])
			return nil
		})
	}
	_ = jobs.Wait() // each file keeps its own error
	return newReport(a.Judge.Policy, files, replays)
}

func (a Auditor) replay(ctx context.Context, file File) (r replay) {
	meter := &meter{report: a.Progress, size: file.Size}
	defer func() {
		meter.advance(file.Size)
		if cause := recover(); cause != nil {
			r.err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	if file.Err != nil || file.Modified.Before(a.Since) {
		return replay{err: file.Err}
	}
	f, err := os.Open(file.Path)
	if err != nil {
		return replay{err: err}
	}
	defer f.Close()
	meter.Seeker, meter.file = f, f
	options := a.Judge.ReadOptions()
	options.Turns = turnsJudged
	r.err = transcript.Replay(ctx, meter, options, func(past transcript.Stop) error {
		stop := locate(file, past)
		if stop.Time.Before(a.Since) || !stop.in(a.Project) {
			return ctx.Err()
		}
		result := a.decide(ctx, past.Conversation)
		if r.brokeOff = past.Unmarked && inMidTurn(result); !r.brokeOff {
			stop.record(result, past.Next, a.Brief)
			r.stops = append(r.stops, stop)
		}
		return ctx.Err()
	})
	return r
}

// inMidTurn reports whether the agent's last words read as those before a tool
// call. Where nothing marks the turn's end, the session was then killed or copied
// while it ran, and no hook would have been asked.
func inMidTurn(r pipeline.Result) bool {
	last := r.Ledger.Last
	return last.MidTurn > 0.5 || last.BreaksOff || last.Find(read.Announces) != nil
}

func (a Auditor) decide(ctx context.Context, c *transcript.Conversation) pipeline.Result {
	if a.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, a.Timeout)
		defer cancel()
	}
	return a.Judge.Decide(ctx, c)
}

// A meter reports what is read of a file, up to the size that it was found
// with. It can still be read at any offset, which spares the reader a buffer.
type meter struct {
	io.Seeker
	file   *os.File
	size   int64
	report func(int64)
	read   atomic.Int64
}

func (m *meter) Size() int64 { return m.size }

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.file.Read(p)
	m.advance(int64(n))
	return n, err
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	n, err := m.file.ReadAt(p, offset)
	m.advance(int64(n))
	return n, err
}

func (m *meter) advance(n int64) {
	before := m.read.Add(n) - n
	if n = min(n, m.size-before); n > 0 && m.report != nil {
		m.report(n)
	}
}
