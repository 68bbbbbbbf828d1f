package file

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/store"
)

const followEvery = 200 * time.Millisecond

// List implements store.Store.
func (s *Store) List(ctx context.Context, q store.Query) ([]store.Record, error) {
	records, _, err := s.list(ctx, q)
	return records, err
}

// list also returns where the log ended when it was read.
func (s *Store) list(ctx context.Context, q store.Query) (records []store.Record, end place, err error) {
	matches, before := matcher(q), []byte(q.Before)
	end, err = s.scan(ctx, func(line []byte) bool {
		if len(before) > 0 {
			if r, ok := decodeIfHolds(line, before); ok && r.ID == q.Before && r.Owner == q.Sealed().Owner {
				before = nil
			}
		} else if r, ok := matches(line); ok {
			records = append(records, r)
		}
		return q.Limit <= 0 || len(records) < q.Limit
	})
	return records, end, err
}

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, owner, id string) (store.Record, error) {
	if id = strings.ToLower(id); !store.IsIDPrefix(id) {
		return store.Record{}, store.ErrNotFound
	}
	var found []store.Record
	matches, needle := matcher(store.Query{Owner: owner}), []byte(`"`+id)
	_, err := s.scan(ctx, func(line []byte) bool {
		if !bytes.Contains(line, needle) {
			return true
		}
		if r, ok := matches(line); ok && strings.HasPrefix(r.ID, id) {
			found = append(found, r)
			return r.ID != id && len(found) < 2
		}
		return true
	})
	if err != nil {
		return store.Record{}, err
	}
	return store.Only(found)
}

// Follow calls visit with what List would return, but oldest first, and then
// with each matching decision as it is made, until ctx ends or visit fails.
func (s *Store) Follow(ctx context.Context, q store.Query, visit func(store.Record) error) error {
	records, end, err := s.list(ctx, q)
	if err != nil {
		return err
	}
	slices.Reverse(records)
	tick := time.NewTicker(followEvery)
	defer tick.Stop()
	for {
		for _, r := range records {
			if err := visit(r); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-tick.C:
		}
		if records, end, err = s.after(end, q); err != nil {
			return fmt.Errorf("read log: %w", err)
		}
	}
}

// after returns the matching decisions past end, oldest first, and the new end.
func (s *Store) after(end place, q store.Query) ([]store.Record, place, error) {
	numbers, err := s.log.segments()
	if err != nil {
		return nil, end, err
	}
	if len(numbers) == 0 || numbers[len(numbers)-1] < end.Segment {
		end = place{} // Someone has deleted the log.
	}
	var records []store.Record
	matches := matcher(q)
	for _, n := range numbers {
		if n < end.Segment {
			continue
		} else if n > end.Segment {
			end = place{Segment: n}
		}
		data, err := s.log.readFrom(nil, n, end.Offset)
		if err != nil {
			return nil, end, err
		}
		end.Offset += int64(len(data))
		for line := range bytes.Lines(data) {
			if r, ok := matches(line); ok {
				records = append(records, r)
			}
		}
	}
	return records, end, nil
}

// scan visits the log's lines, newest first, for as long as visit returns true.
func (s *Store) scan(ctx context.Context, visit func(line []byte) bool) (end place, err error) {
	numbers, err := s.log.segments()
	if err != nil {
		return end, fmt.Errorf("read log: %w", err)
	}
	var data []byte
	for _, n := range slices.Backward(numbers) {
		if err := ctx.Err(); err != nil {
			return end, err
		}
		if data, err = s.log.readFrom(data, n, 0); err != nil {
			return end, fmt.Errorf("read log: %w", err)
		}
		if end.Segment == 0 {
			end = place{Segment: n, Offset: int64(len(data))}
		}
		for _, line := range linesBackward(data) {
			if !visit(line) {
				return end, nil
			}
		}
	}
	return end, ctx.Err()
}

// matcher returns a function that decodes a line if q selects it.
func matcher(q store.Query) func(line []byte) (store.Record, bool) {
	q = q.Sealed()
	var needles [][]byte
	for _, want := range []string{q.Session, q.Project, q.Owner, string(q.Status), q.Host} {
		if quoted, err := jsontext.AppendQuote(nil, want); err == nil && want != "" {
			needles = append(needles, quoted)
		}
	}
	is := func(want, got string) bool { return want == "" || want == got }
	return func(line []byte) (store.Record, bool) {
		r, ok := decodeIfHolds(line, needles...)
		return r, ok && r.Owner == q.Owner && is(q.Host, r.Host) && is(q.Session, r.Session.ID) &&
			is(q.Project, r.Project) && is(string(q.Status), string(r.Verdict.Status)) && !r.Time.Before(q.Since)
	}
}

// decodeIfHolds spares the cost of decoding a line that lacks one of needles.
func decodeIfHolds(line []byte, needles ...[]byte) (store.Record, bool) {
	for _, needle := range needles {
		if !bytes.Contains(line, needle) {
			return store.Record{}, false
		}
	}
	return store.Decode(line)
}
