package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"log/slog"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// host is the store.Session.Host of every decision made here.
const host = "service"

// judge answers only with a decision that the store has kept.
func (s *server) judge(x *exchange) *problem {
	r, p := s.readRequest(x)
	if p != nil {
		return p
	}
	start := time.Now()
	result, p := s.decide(x, r)
	if p != nil {
		return p
	}
	record := store.Record{
		Unattended:    r.unattended,
		Objective:     result.Marks.Objective,
		Progress:      result.Marks.Progress,
		Milliseconds:  time.Since(start).Milliseconds(),
		RequestDigest: r.digest(),
	}
	ctx, cancel := s.storeContext(x)
	defer cancel()
	kept, replayed, err := s.Store.Decide(ctx, store.Session{Owner: x.owner, Host: host, ID: r.session}, r.key, func(b *budget.State) store.Record {
		record.Verdict = result.Spend(b)
		record.NudgesLeft = b.Left(s.Judge.Limits)
		return record
	})
	switch {
	case err != nil:
		return storeFailure(x, err)
	case replayed && kept.RequestDigest != record.RequestDigest:
		return refuse(keyReused, "This session has used that idempotency key for a different request.")
	case replayed:
		x.w.Header().Set("Idempotent-Replayed", "true")
	default:
		s.metrics.countDecision(kept.Verdict)
	}
	x.note(slog.String("decision", kept.ID), slog.String("session", r.session),
		slog.String("verdict", string(kept.Verdict.Status)), slog.Bool("replayed", replayed))
	return x.writeJSON(decisionOf(kept))
}

// decide runs the pipeline. A model that overruns leaves the offline verdict.
func (s *server) decide(x *exchange, r request) (pipeline.Result, *problem) {
	ctx, cancel := context.WithTimeout(x.r.Context(), s.Limits.Timeout)
	defer cancel()
	j := s.Judge
	j.Policy, j.Unattended = cmp.Or(r.policy, j.Policy), j.Unattended || r.unattended
	c, err := transcript.Parse(ctx, r.body, j.ReadOptions())
	switch {
	case x.r.Context().Err() != nil:
		return pipeline.Result{}, refuse(clientLeft, "The connection was closed.")
	case ctx.Err() != nil:
		return pipeline.Result{}, refuse(overloaded, "The transcript could not be read within %v.", s.Limits.Timeout)
	case err != nil:
		return pipeline.Result{}, refuse(invalidTranscript, "%v", err)
	}
	result := j.Decide(ctx, c)
	if asked := result.Ledger.Request; len(asked) > 0 {
		result.Marks.Objective = objectiveID(asked[0], r.body)
	}
	return result, nil
}

// objectiveID identifies the user's request by its words and how often they came
// before. Its position will do in a file that only grows, but a caller writes
// each body anew, and a shift would refill the budget.
func objectiveID(asked transcript.Event, body []byte) string {
	before := jsontext.NewDecoder(bytes.NewBuffer(body[:min(asked.Pos.Offset, int64(len(body)))]), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	repeats := 0
	for token, err := before.ReadToken(); err == nil; token, err = before.ReadToken() {
		if token.Kind() == '"' && token.String() == asked.Text {
			repeats++
		}
	}
	return store.Digest(asked.Command, asked.Text, strconv.Itoa(repeats))
}

// digest is the same for a retry. It is empty where no retry can be recognised.
func (r request) digest() string {
	if r.session == "" || r.key == "" {
		return ""
	}
	sum := sha256.Sum256(r.body)
	return store.Digest(string(sum[:]), string(r.policy), strconv.FormatBool(r.unattended))
}
