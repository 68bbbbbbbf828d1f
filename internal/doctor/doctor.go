// Package doctor finds out whether doneyet works on this machine, and what would mend it.
package doctor

import (
	"context"
	"time"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/feedback"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/pause"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/file"
	"github.com/doneyet-dev/doneyet/internal/version"
)

// The failures shown are the latest few among a week's latest decisions.
const (
	maxFailures  = 5
	maxDecisions = 500
	failureAge   = 7 * 24 * time.Hour
)

// patience bounds each look at the state folder, and each made-up stop.
const patience = 15 * time.Second

// An Exam says what to examine.
type Exam struct {
	Machine host.Machine
	// Hosts must be wired. With none, all are examined, and one must be.
	Hosts []*host.Host
	// Program is this doneyet, and Project the root of the present project.
	Program, Project string
	// Environ is the environment that the entries are run with.
	Environ []string
}

// A Report is what an exam found. Its JSON names are a public contract.
type Report struct {
	OK       bool      `json:"ok"`
	Version  string    `json:"version"`
	Hosts    []Host    `json:"hosts"`
	Model    *Model    `json:"model,omitempty"`
	Settings []Setting `json:"settings"`
	// SettingsFile is where the user's own settings go, whether or not it exists.
	SettingsFile string `json:"settings_file,omitempty"`
	StateDir     string `json:"state_dir,omitempty"`
	// Marks are the user's corrections, by project.
	Marks []feedback.Summary `json:"marks"`
	// Notes are worth knowing, but nothing is broken.
	Notes    []string  `json:"notes"`
	Failures []Failure `json:"failures"`
	Problems []Problem `json:"problems"`

	badSettings bool
}

// A Model is the one in the settings.
type Model struct {
	Spec      string `json:"spec"`
	Reachable bool   `json:"reachable"`
}

// A Setting is one effective setting.
type Setting struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Origin string `json:"origin"`
}

// A Failure is a past stop at which doneyet or its model failed.
type Failure struct {
	ID    string    `json:"id"`
	Time  time.Time `json:"time"`
	Host  string    `json:"host"`
	Cause string    `json:"cause"`
}

// A Problem keeps doneyet from working, in one Host or in all.
type Problem struct {
	Host string `json:"host,omitempty"`
	What string `json:"problem"`
	Fix  string `json:"fix"`
}

// Run carries out the exam. It leaves no decision in the log, and spends no budget.
func (x Exam) Run(ctx context.Context) Report {
	r := Report{Version: version.String()}
	settings := x.examineSettings(&r)
	x.examineHosts(ctx, &r, settings)
	x.examineModel(ctx, &r, settings)
	x.examineState(ctx, &r)
	r.OK = len(r.Problems) == 0
	return r
}

func (r *Report) problem(hostName, what, fix string) {
	r.Problems = append(r.Problems, Problem{hostName, redact.Secrets(what), fix})
}

func (x Exam) examineSettings(r *Report) config.Settings {
	s, err := config.Load(x.Machine.Getenv, ".")
	if err != nil {
		r.badSettings = true
		r.problem("", err.Error(), "correct that setting; until then no stop is judged")
	}
	r.SettingsFile, _ = config.UserFile(x.Machine.Getenv) // examineState reports a missing home
	for _, e := range s.Entries() {
		if e.Origin == "" {
			e.Origin = "default"
		}
		r.Settings = append(r.Settings, Setting{e.Key, redact.Secrets(e.Value), e.Origin})
	}
	r.Notes = append(r.Notes, s.Notes...)
	if s.Mode == "observe" {
		r.Notes = append(r.Notes, `The mode is "observe": stops are logged, and none is nudged.`)
	}
	if x.Machine.Getenv(model.NestedEnv) == "1" {
		r.Notes = append(r.Notes, model.NestedEnv+" is set: the hook of an agent started from here does nothing.")
	}
	return s
}

func (x Exam) examineModel(ctx context.Context, r *Report, s config.Settings) {
	m, err := model.Open(s.Model, x.Machine.Getenv)
	if m == nil && err == nil {
		return
	}
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, s.ModelTimeout)
		defer cancel()
		err = model.Probe(ctx, m)
	}
	r.Model = &Model{Spec: redact.Secrets(s.Model), Reachable: err == nil}
	if err != nil {
		r.problem("", "the model does not answer: "+err.Error(), `check its name, key and address, or set model = "off"`)
	}
}

func (x Exam) examineState(ctx context.Context, r *Report) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	state, err := config.StateDir(x.Machine.Getenv)
	if err == nil {
		r.StateDir, err = state, file.New(state).Ping(ctx)
	}
	if err != nil {
		r.problem("", "no budget can be kept, so no stop is nudged: "+err.Error(), "make the state folder writable, or name another in XDG_STATE_HOME")
		return
	}
	if p, err := pause.Find(state, x.Project, time.Now()); err != nil {
		r.problem("", err.Error(), `run "doneyet resume"`)
	} else if p != nil {
		r.Notes = append(r.Notes, "doneyet is paused "+p.String()+`; "doneyet resume" ends that.`)
	}
	marks, err := feedback.In(state).All()
	if r.Marks = marks.Summaries(); err != nil {
		r.Notes = append(r.Notes, err.Error())
	}
	records, err := file.New(state).List(ctx, store.Query{Since: time.Now().Add(-failureAge), Limit: maxDecisions})
	if err != nil {
		r.problem("", "the log cannot be read: "+err.Error(), "mend or remove that file")
	}
	for _, record := range records {
		cause := record.Failure
		if cause == "" {
			cause = record.Verdict.Note
		}
		if cause != "" && len(r.Failures) < maxFailures {
			r.Failures = append(r.Failures, Failure{record.ID, record.Time, record.Host, cause})
		}
	}
}
