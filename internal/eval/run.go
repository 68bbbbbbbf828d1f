package eval

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// An Outcome is what the judge made of one case.
type Outcome struct {
	Case    Case
	Want    verdict.Decision
	Verdict verdict.Verdict
	// Open means that the checks left the stop to a model.
	Open bool
	// Err says why there is no verdict.
	Err error
}

// Right reports whether the judge decided as the label says.
func (o Outcome) Right() bool { return o.Err == nil && o.Verdict.Decision == o.Want }

// A Runner judges cases. The zero Runner is auto, offline, on all cores.
type Runner struct {
	Judge pipeline.Judge
	// Timeout, if set, is the deadline for each case.
	Timeout time.Duration
	Jobs    int
	// Progress, if set, is called after each case, from any goroutine.
	Progress func()
	// Inspect, if set, is likewise given each case's whole result.
	Inspect func(Case, pipeline.Result)
}

// Run returns an outcome for each case, in the same order.
func (r Runner) Run(ctx context.Context, cases []Case) []Outcome {
	outcomes := make([]Outcome, len(cases))
	var jobs errgroup.Group
	jobs.SetLimit(cmp.Or(r.Jobs, runtime.GOMAXPROCS(0)))
	for _, batch := range byFile(cases) {
		// The batch shares one copy of its file, which is freed with its last case.
		file := sync.OnceValues(func() ([]byte, error) { return readTranscript(cases[batch[0]].File) })
		for _, i := range batch {
			jobs.Go(func() error {
				outcomes[i] = r.judge(ctx, cases[i], file)
				if r.Progress != nil {
					r.Progress()
				}
				return nil
			})
		}
	}
	_ = jobs.Wait() // each case keeps its own error
	return outcomes
}

// byFile groups the indexes of the cases that read the same file.
func byFile(cases []Case) [][]int {
	var batches [][]int
	batchOf := map[string]int{}
	for i, c := range cases {
		n, seen := batchOf[c.File]
		if !seen {
			n, batchOf[c.File] = len(batches), len(batches)
			batches = append(batches, nil)
		}
		batches[n] = append(batches[n], i)
	}
	return batches
}

func (r Runner) judge(ctx context.Context, c Case, file func() ([]byte, error)) (o Outcome) {
	o = Outcome{Case: c, Want: c.Expect[cmp.Or(r.Judge.Policy, verdict.Auto)]}
	defer func() {
		if cause := recover(); cause != nil {
			o.Err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	if o.Err = ctx.Err(); o.Err != nil {
		return o
	}
	var content []byte
	if c.Request == nil {
		if content, o.Err = file(); o.Err != nil {
			return o
		}
	}
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.Timeout)
		defer cancel()
	}
	judge := r.Judge
	judge.Unattended = judge.Unattended || c.Set == benchSet
	conversation, err := transcript.Parse(ctx, c.input(content), judge.ReadOptions())
	if err != nil {
		o.Err = err
		return o
	}
	result := judge.Decide(ctx, conversation)
	if r.Inspect != nil {
		r.Inspect(c, result)
	}
	o.Verdict, o.Open = result.Verdict, result.Open
	return o
}
