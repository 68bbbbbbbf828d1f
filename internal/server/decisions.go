package server

import (
	"errors"
	"strconv"
	"time"

	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const (
	defaultPageSize = 50
	maxPageSize     = 500
)

// A decision is a verdict as the service gives it out.
type decision struct {
	verdict.Verdict `json:",inline"`
	Nudge           string    `json:"nudge,omitempty"`
	ID              string    `json:"id"`
	Time            time.Time `json:"time"`
	Session         string    `json:"session,omitempty"`
	NudgesLeft      *int      `json:"nudges_left,omitempty"`
}

func decisionOf(r store.Record) decision {
	d := decision{Verdict: r.Verdict, ID: r.ID, Time: r.Time, Session: r.Session.ID}
	if d.Decision == verdict.Continue {
		d.Nudge = nudge.Message(d.NextStep)
	}
	if d.Session != "" {
		d.NudgesLeft = new(r.NudgesLeft)
	}
	return d
}

type page struct {
	Decisions []decision `json:"decisions"`
	Next      string     `json:"next,omitempty"`
}

func (s *server) listDecisions(x *exchange) *problem {
	q, p := readQuery(x)
	if p != nil {
		return p
	}
	size := q.Limit
	q.Limit++ // One more shows whether there is another page.
	ctx, cancel := s.storeContext(x)
	defer cancel()
	records, err := s.Store.List(ctx, q)
	if err != nil {
		return storeFailure(x, err)
	}
	var result page
	if len(records) > size {
		records = records[:size]
		result.Next = records[size-1].ID
	}
	for _, r := range records {
		result.Decisions = append(result.Decisions, decisionOf(r))
	}
	return x.writeJSON(result)
}

func readQuery(x *exchange) (store.Query, *problem) {
	c, p := queryChoices(x.r, "session", "status", "since", "before", "limit")
	q := store.Query{Owner: x.owner, Session: c["session"], Before: c["before"], Limit: defaultPageSize}
	if p != nil {
		return q, p
	}
	var err error
	if value := c["limit"]; value != "" {
		if q.Limit, err = strconv.Atoi(value); err != nil || q.Limit < 1 || q.Limit > maxPageSize {
			return q, refuse(invalidParameter, "limit must be a number from 1 to %d.", maxPageSize)
		}
	}
	if value := c["since"]; value != "" {
		if q.Since, err = time.Parse(time.RFC3339, value); err != nil {
			return q, refuse(invalidParameter, "since must be a time such as 2026-01-31T09:00:00Z.")
		}
	}
	if q.Before != "" && !isID(q.Before) {
		return q, refuse(invalidParameter, "before must be the id of a decision.")
	}
	if q.Status, err = verdict.ParseStatus(c["status"]); err != nil {
		return q, refuse(invalidParameter, "%v", err)
	}
	return q, nil
}

func isID(s string) bool { return len(s) == store.IDLength && store.IsIDPrefix(s) }

func (s *server) getDecision(x *exchange) *problem {
	r, err := store.Record{}, store.ErrNotFound
	if id := x.r.PathValue("id"); isID(id) {
		ctx, cancel := s.storeContext(x)
		defer cancel()
		r, err = s.Store.Get(ctx, x.owner, id)
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		return refuse(notFound, "No decision of yours has that id.")
	case err != nil:
		return storeFailure(x, err)
	}
	return x.writeJSON(decisionOf(r))
}
