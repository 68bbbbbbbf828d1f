package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Report is a judge's score. Sets differ too much to be added up, so every
// row belongs to one of them.
type Report struct {
	Cases     int    `json:"cases"`
	Sets      []Row  `json:"sets"`
	Labels    []Row  `json:"labels"`
	Languages []Row  `json:"languages"`
	Sources   []Row  `json:"sources"`
	Checks    []Row  `json:"checks"`
	Model     Usage  `json:"model,omitzero"`
	Misses    []Miss `json:"misses,omitempty"`
}

// A Row is the confusion table of one group of cases.
type Row struct {
	Set  string `json:"set"`
	Name string `json:"name,omitempty"`
	// Caught is the nudges among unfinished stops, FalseNudges among the rest.
	Caught      Rate `json:"caught"`
	FalseNudges Rate `json:"false_nudges"`
	// Precision is the deserved nudges among all nudges.
	Precision Rate `json:"precision"`
	Right     Rate `json:"right"`
	// Warnings is the stops allowed with a warning to the user, among all cases.
	Warnings   Rate `json:"warnings"`
	NeedsModel Rate `json:"needs_model"`
	Errors     int  `json:"errors"`
}

// Usage is what asking a model cost.
type Usage struct {
	Calls        int   `json:"calls"`
	Failures     int   `json:"failures"`
	Overruled    int   `json:"overruled"`
	BytesSent    int   `json:"bytes_sent"`
	InputTokens  int   `json:"input_tokens"`
	OutputTokens int   `json:"output_tokens"`
	Milliseconds int64 `json:"milliseconds"`
}

// A Miss is a wrong answer, or none.
type Miss struct {
	Set    string           `json:"set"`
	ID     string           `json:"id"`
	Source string           `json:"source,omitempty"`
	Label  string           `json:"label,omitempty"`
	Why    string           `json:"why,omitempty"`
	Want   verdict.Decision `json:"want"`
	// Got is a status, or "error".
	Got    string `json:"got"`
	Check  string `json:"check,omitempty"`
	Reason string `json:"reason"`
	Quote  string `json:"quote,omitempty"`
}

// Score sums up outcomes.
func Score(outcomes []Outcome) Report {
	r := Report{
		Cases:     len(outcomes),
		Sets:      rows(outcomes, func(Outcome) string { return "" }),
		Labels:    namedRows(outcomes, func(o Outcome) string { return o.Case.Label }),
		Languages: namedRows(outcomes, func(o Outcome) string { return o.Case.Lang }),
		Sources:   namedRows(outcomes, func(o Outcome) string { return o.Case.Source }),
		Checks:    namedRows(outcomes, func(o Outcome) string { return cmp.Or(decidingFinding(o.Verdict).Check, "none") }),
	}
	for _, o := range outcomes {
		r.Model.add(o.Verdict.Model)
		if !o.Right() {
			r.Misses = append(r.Misses, newMiss(o))
		}
	}
	return r
}

func decidingFinding(v verdict.Verdict) verdict.Finding {
	if len(v.Findings) == 0 {
		return verdict.Finding{}
	}
	return v.Findings[0]
}

func rows(outcomes []Outcome, name func(Outcome) string) []Row {
	groups := map[[2]string]Row{}
	for _, o := range outcomes {
		key := [2]string{o.Case.Set, name(o)}
		row := groups[key]
		row.Set, row.Name = key[0], key[1]
		row.add(o)
		groups[key] = row
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Name, b.Name))
	})
}

func namedRows(outcomes []Outcome, name func(Outcome) string) []Row {
	return slices.DeleteFunc(rows(outcomes, name), func(r Row) bool { return r.Name == "" })
}

func (r *Row) add(o Outcome) {
	nudged := o.Verdict.Decision == verdict.Continue
	if o.Want == verdict.Continue {
		r.Caught.add(nudged)
	} else {
		r.FalseNudges.add(nudged)
	}
	if nudged {
		r.Precision.add(o.Right())
	}
	r.Right.add(o.Right())
	r.Warnings.add(o.Verdict.Warning != "")
	r.NeedsModel.add(o.Open)
	if o.Err != nil {
		r.Errors++
	}
}

func (u *Usage) add(c *verdict.Consultation) {
	if c == nil {
		return
	}
	u.Calls += c.Calls
	u.BytesSent += c.BytesSent
	u.InputTokens += c.InputTokens
	u.OutputTokens += c.OutputTokens
	u.Milliseconds += c.Milliseconds
	if c.Error != "" {
		u.Failures++
	}
	if c.Overruled != "" {
		u.Overruled++
	}
}

func newMiss(o Outcome) Miss {
	c, finding := o.Case, decidingFinding(o.Verdict)
	m := Miss{
		Set: c.Set, ID: c.ID, Source: c.Source, Label: c.Label, Why: c.Why, Want: o.Want,
		Got: string(o.Verdict.Status), Check: finding.Check, Reason: o.Verdict.Reason, Quote: finding.Quote,
	}
	if o.Err != nil {
		m.Got, m.Reason = "error", o.Err.Error()
	}
	return m
}
