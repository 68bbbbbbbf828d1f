package transcript

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// jobs is the background work that has not ended.
type jobs struct {
	running map[string]job
	// promised means that the host has said it wakes the agent for any job.
	promised bool
}

type job struct {
	*Slot
	pos   Position
	wakes bool
}

func (j *jobs) start(s *Slot, r *Result, pos Position) {
	if j.running == nil {
		j.running = map[string]job{}
	}
	s.Job = cmp.Or(r.Job, s.Job, "call-"+strconv.FormatInt(pos.Offset, 10))
	j.finish(s.Job, Returned, 0, pos) // a teammate that is given new work has one job still
	j.running[s.Job] = job{s, pos, r.Wakes}
}

// forget drops the job that s started, now that s has its final result.
func (j *jobs) forget(s *Slot) {
	if j.running[s.Job].Slot == s {
		delete(j.running, s.Job)
	}
}

// finish gives the call that started a job its outcome.
func (j *jobs) finish(id string, outcome Outcome, exit int, pos Position) {
	if s := j.running[id].Slot; s != nil {
		s.Outcome, s.ExitCode, s.ResultPos = outcome, exit, pos
		delete(j.running, id)
	}
}

// polled passes what a Poll found to the call that started its job.
func (j *jobs) polled(poll *Slot, r *Result) {
	s := j.running[poll.Job].Slot
	switch {
	case s == nil:
	case poll.kills:
		if poll.Outcome != Failed {
			j.finish(poll.Job, Returned, 0, poll.ResultPos)
		}
	case poll.Outcome != Failed || r.Coded || r.over:
		if r.Text != "" {
			s.Output = rawjson.Ends(s.Output+"\n"+r.Text, max(len(s.Output), len(r.Text), LabelLimit))
		}
		if r.Coded || r.over {
			j.finish(poll.Job, poll.Outcome, poll.ExitCode, poll.ResultPos)
		}
	}
}

func (j *jobs) wakeUps() []WakeUp {
	var wakeUps []WakeUp
	byAge := func(a, b job) int { return cmp.Compare(a.event, b.event) }
	for _, job := range slices.SortedFunc(maps.Values(j.running), byAge) {
		if job.wakes || j.promised {
			wakeUps = append(wakeUps, WakeUp{Job: job.Job, What: cmp.Or(job.Command, job.Input), Subagent: job.Tool == Subagent, Pos: job.pos})
		}
	}
	return wakeUps
}

// JobEnded notes that the host reports the end of a job. The report may give an exit code.
func (d *Decoder) JobEnded(id, status, report string) {
	if outcome, exit, ok := jobOutcome(status, report); ok {
		id = Own(id, LabelLimit)
		d.Then(func(b *Builder) { b.jobs.finish(id, outcome, exit, b.Pos) })
	}
}

func jobOutcome(status, report string) (outcome Outcome, exit int, ended bool) {
	exit, coded := lastExitCode(report)
	switch strings.ToLower(status) {
	case "completed", "finished", "succeeded", "success", "done", "exited":
		if coded && exit != 0 {
			return Failed, exit, true
		}
		return Succeeded, 0, true
	case "failed", "error", "crashed":
		return Failed, exit, true
	case "killed", "stopped", "cancelled", "terminated":
		return Returned, 0, true
	}
	return NoResult, 0, false
}

// endedIn ends the jobs that a short message from the host names as having ended.
func (j *jobs) endedIn(message string, pos Position) {
	if len(j.running) == 0 || len(message) > LabelLimit || scan.LeadingTag(message) == "command_sessions" {
		return
	}
	words := strings.FieldsFunc(scan.FirstLine(message), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	})
	for i, id := range words {
		if j.running[id].Slot == nil {
			continue
		}
		for _, word := range words[i+1:] {
			if word == "not" || word == "still" || word == "running" || word == "output" {
				return
			}
			if outcome, exit, ok := jobOutcome(word, message); ok {
				j.finish(id, outcome, exit, pos)
				return
			}
		}
	}
}

// Starter returns the call that started a job which has not ended, or nil.
func (b *Builder) Starter(job string) *Slot { return b.jobs.running[job].Slot }

// EndJob notes that a job is over, however it went.
func (b *Builder) EndJob(id string) { b.jobs.finish(id, Returned, 0, b.Pos) }

// EndJobs is EndJob for each job whose starting call is chosen.
func (b *Builder) EndJobs(chosen func(*Call) bool) {
	for id, job := range b.jobs.running {
		if chosen(&job.Call) {
			b.EndJob(id)
		}
	}
}
