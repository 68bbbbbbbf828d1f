package store

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A room is how many bytes each text of a record may take.
type room int

const (
	roomiest room = 4096
	tightest room = 32

	maxListed    = 50
	maxNameBytes = 1024
	// maskWindow is how much of a text is masked before it is cut: so much more
	// than is kept that no secret is cut out of recognition.
	maskWindow = 32 << 10
)

// record returns r masked and cut to fit, sharing nothing that it changed.
func (n room) record(r Record) Record {
	for _, s := range []*string{&r.Owner, &r.Host, &r.Session.ID, &r.Project, &r.Transcript, &r.Objective} {
		*s = name(*s)
	}
	n.fit(&r.Failure, &r.Withheld)
	r.LastMessage = n.ends(r.LastMessage)
	r.Verdict = n.verdict(r.Verdict)
	return r
}

func (n room) verdict(v verdict.Verdict) verdict.Verdict {
	n.fit(&v.NextStep, &v.Reason, &v.Warning, &v.Note, &v.Objective)
	v.Findings = append([]verdict.Finding{}, v.Findings[:min(len(v.Findings), maxListed)]...)
	for i := range v.Findings {
		n.fit(&v.Findings[i].Quote, &v.Findings[i].Detail)
	}
	v.Deliverables = append([]verdict.Deliverable(nil), v.Deliverables[:min(len(v.Deliverables), maxListed)]...)
	for i := range v.Deliverables {
		n.fit(&v.Deliverables[i].Name, &v.Deliverables[i].Evidence)
	}
	if v.Verification != nil {
		v.Verification = new(*v.Verification)
		n.fit(&v.Verification.Command, &v.Verification.Observed)
		v.Verification.Output = n.ends(v.Verification.Output)
	}
	if v.Model != nil {
		v.Model = new(*v.Model)
		n.fit(&v.Model.Answer, &v.Model.Overruled, &v.Model.Error)
	}
	if v.Native != nil {
		v.Native = verdict.Native(v)
	}
	return v
}

func (n room) fit(texts ...*string) {
	for _, s := range texts {
		*s = text.Head(mask(text.Head(*s, maskWindow)), int(n))
	}
}

// ends keeps both ends of a text whose conclusion matters as much as its start.
func (n room) ends(s string) string {
	if len(s) > 2*maskWindow {
		s = text.Head(s, maskWindow) + "\n" + text.Tail(s, maskWindow)
	}
	if s = mask(s); len(s) <= int(n) {
		return s
	}
	return text.Head(s, int(n)/2) + text.Tail(s, int(n)/2)
}

func mask(s string) string {
	if s == "" {
		return ""
	}
	return redact.Secrets(strings.ToValidUTF8(s, "\uFFFD"))
}

// name bounds an identifier or path, and makes it text that any store can index.
func name(s string) string {
	return text.Head(strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD"), maxNameBytes)
}
