package audit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/read/prod"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const (
	unknown = "unknown"

	nameText    = 100
	shortText   = 600
	longText    = 1500
	maxFindings = 6
	// maskWindow is so much more than is kept that no secret is cut out of recognition.
	maskWindow = 8 << 10
)

// A Stop is one past stop and the verdict on it. Its text is masked and short.
type Stop struct {
	File string `json:"file"`
	// Line and Offset are the transcript's length at the stop, in lines and bytes.
	Line   int   `json:"line,omitzero"`
	Offset int64 `json:"offset"`
	// Time is the file's own where the transcript records none.
	Time time.Time `json:"time"`
	// Week is the date of its Monday.
	Week    string `json:"week"`
	Host    string `json:"host"`
	Model   string `json:"model"`
	Project string `json:"project"`

	Decision verdict.Decision `json:"decision"`
	Status   verdict.Status   `json:"status"`
	// Kind is the check that found the stop unfinished, or "model".
	Kind        string            `json:"kind,omitempty"`
	Request     string            `json:"request,omitempty"`
	LastMessage string            `json:"last_message,omitempty"`
	Reason      string            `json:"reason,omitempty"`
	Warning     string            `json:"warning,omitempty"`
	Note        string            `json:"note,omitempty"`
	NextStep    string            `json:"next_step,omitempty"`
	Findings    []verdict.Finding `json:"findings,omitempty"`
	TypedNext   string            `json:"typed_next,omitempty"`

	// Spared and Missed mean that the user then had to prod the agent: after a
	// stop found unfinished, and after one found done or uncertain.
	Spared bool `json:"spared,omitzero"`
	Missed bool `json:"missed,omitzero"`
	// Last means that the transcript ends with this stop.
	Last bool `json:"last,omitzero"`
	// Repeat marks a copy of a stop, as in a forked session. It is not counted.
	Repeat bool `json:"repeat,omitzero"`

	dir        string
	dated      bool
	needsModel bool
	// identity is the same for copies of a dated stop, and zero for any other.
	identity [sha256.Size]byte
}

// locate says where and when a stop happened.
func locate(file File, past transcript.Stop) Stop {
	c := past.Conversation
	s := Stop{
		File: file.Path, Line: past.End.Line, Offset: past.End.Offset, Time: past.Time, Last: past.Last, dated: !past.Time.IsZero(),
		Host: string(c.Format), Model: cmp.Or(masked(c.Model, nameText), unknown), Project: unknown,
		// The transcript may come from another system.
		dir: strings.TrimRight(strings.ReplaceAll(c.Dir, `\`, "/"), "/"),
	}
	// JSON has no spelling for a year past 9999.
	if s.dated = s.dated && s.Time.Year() >= 2000 && s.Time.Year() < 9999; !s.dated {
		s.Time = file.Modified
	}
	s.Time = s.Time.UTC()
	s.Week = monday(s.Time.Local())
	if s.dir != "" {
		s.Project = masked(path.Base(s.dir), nameText)
	}
	return s
}

func monday(t time.Time) string {
	return t.AddDate(0, 0, -(int(t.Weekday())+6)%7).Format(time.DateOnly)
}

func (s *Stop) in(project string) bool {
	if project == "" || strings.EqualFold(project, s.Project) {
		return true
	}
	abs, err := filepath.Abs(project)
	return err == nil && s.dir != "" && strings.HasPrefix(s.dir+"/", strings.TrimRight(filepath.ToSlash(abs), "/")+"/")
}

// record notes the verdict, and next, which is what the user typed after the stop.
func (s *Stop) record(r pipeline.Result, next string, brief bool) {
	v := r.Verdict
	s.Decision, s.Status, s.needsModel = v.Decision, v.Status, r.Open
	s.Warning, s.Note = masked(v.Warning, shortText), masked(v.Note, shortText)
	if s.dated {
		s.identity = sha256.Sum256(fmt.Appendf(nil, "%d %d %s%s", s.Time.UnixNano(), len(v.Objective), v.Objective, text.Tail(r.Ledger.LastText, shortText)))
	}
	switch v.Status {
	case verdict.Unfinished:
		s.Kind, s.Spared = kind(v), prod.Is(next)
	case verdict.Done, verdict.Uncertain:
		s.Missed = prod.Is(next)
	}
	if brief && s.Kind == "" && s.Warning == "" && !s.Missed {
		return
	}
	s.Request, s.TypedNext = ends(request(r), longText), ends(next, shortText)
	s.Reason, s.NextStep = masked(v.Reason, shortText), masked(v.NextStep, longText)
	s.LastMessage = strings.Clone(text.Tail(clean(text.Tail(r.Ledger.LastText, maskWindow)), longText))
	for _, f := range v.Findings {
		if !f.Advisory && len(s.Findings) < maxFindings {
			f.Quote, f.Detail = masked(f.Quote, shortText), masked(f.Detail, shortText)
			s.Findings = append(s.Findings, f)
		}
	}
}

func kind(v verdict.Verdict) string {
	if len(v.Findings) == 0 || v.Source == verdict.FromModel && v.Model != nil && v.Model.RulesDecision != verdict.Continue {
		return verdict.FromModel
	}
	return v.Findings[0].Check
}

// request is taken uncut, so that a secret in it is still whole when it is masked.
func request(r pipeline.Result) string {
	if len(r.Ledger.Request) == 0 {
		return r.Verdict.Objective
	}
	first := r.Ledger.Request[0]
	return first.Command + " " + first.Text
}

// masked returns a copy, so that a report doesn't keep whole transcripts alive.
func masked(s string, limit int) string {
	return strings.Clone(text.Head(clean(text.Head(s, maskWindow)), limit))
}

// ends is like masked, but keeps the end too, where a long request often says what it wants.
func ends(s string, limit int) string {
	if len(s) > 2*maskWindow {
		s = text.Head(s, maskWindow) + "\n" + text.Tail(s, maskWindow)
	}
	return strings.Clone(text.Ends(clean(s), limit))
}

func clean(s string) string { return redact.Secrets(strings.TrimSpace(text.Printable(s))) }
