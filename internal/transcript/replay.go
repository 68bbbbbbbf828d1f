package transcript

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/transcript/source"
)

// A Stop is one past end of a turn.
type Stop struct {
	// Conversation is what Read would give for the transcript up to End,
	// but for Options.Turns.
	Conversation *Conversation
	// End measures the transcript as it stood at the stop, in decompressed UTF-8:
	// Offset is its length in bytes and Line its number of lines. In a transcript
	// that is one JSON document, an earlier stop ends with its message.
	End Position
	// Time is zero where the host records none.
	Time time.Time
	// Next is what the user typed next, if anything.
	Next string
	// Last means that the conversation ends here.
	Last bool
	// Unmarked means that the file just ends here, with no sign from the host that the turn did.
	Unmarked bool
}

// Replay calls visit for each stop in r, oldest first, in one pass on the
// caller's goroutine. A stop is a turn that the agent or an error ended, even if
// a hook then sent the agent back. A turn that the user broke off is none.
func Replay(ctx context.Context, r io.Reader, o Options, visit func(Stop) error) error {
	src, err := source.Open(ctx, r)
	if err != nil {
		return err
	}
	f, err := o.readers().identify(src)
	if err != nil {
		return err
	}
	p := &replay{ctx: ctx, history: history{file: f, options: o}, visit: visit, seen: map[sighting]bool{}}
	size, err := f.readForward(ctx, src, false, p.add)
	if err != nil {
		return err
	}
	return p.finish(size)
}

type replay struct {
	ctx context.Context
	history
	visit func(Stop) error
	// last is the record that ends the turn, unless the agent goes on.
	last *Record
	// waiting is the latest stop, until it is known what the user typed next.
	waiting *Stop
	// seen tells a stop from the copy that a host makes when it rewrites its history.
	seen map[sighting]bool
	// ends are where the turns of the present objective ended, of those still held.
	ends []int64
}

type sighting struct {
	id     Key
	millis int64
}

func (p *replay) add(r *Record) error {
	if !r.Side || p.file.sidechain {
		if err := p.observe(r); err != nil {
			return err
		}
	}
	settled := r.end.Offset
	if p.last != nil {
		settled = p.last.end.Offset
	}
	p.history.add(r, settled)
	return nil
}

func (p *replay) observe(r *Record) error {
	if r.Ends {
		p.last = r
	}
	if r.Has(Interrupt) {
		p.last = nil
	}
	if p.last != nil && p.last != r && (r.Edge || r.HasPrompt() || r.Has(Nudge)) {
		if err := p.stop(); err != nil {
			return err
		}
	}
	for i := range r.Items {
		switch it := &r.Items[i]; {
		case it.Kind == User && !it.Echo && p.waiting != nil:
			if !it.midTurn {
				p.waiting.Next = strings.TrimSpace(it.Command + " " + it.Text)
			}
			if err := p.flush(); err != nil {
				return err
			}
		case r.Ends:
		case it.Kind == Agent && !r.More, it.Kind == Action && it.Call.Tool == Finish:
			p.last = r
		case it.Kind == Agent, it.Kind == Action:
			p.last = nil
		}
	}
	return nil
}

// stop takes the turn to have ended with p.last.
func (p *replay) stop() error {
	r := p.last
	p.last = nil
	if s := (sighting{r.ID, r.millis}); r.ID != 0 {
		if p.seen[s] {
			return nil
		}
		p.seen[s] = true
	}
	w := p.window(r.end.Offset)
	p.boundTurns(w.opening, r.end.Offset)
	return p.hold(w, r.end, r.millis)
}

// boundTurns keeps the next stop within Options.Turns, so that a thousand stops
// under one request do not each cost a thousand turns.
func (p *replay) boundTurns(opening, end int64) {
	if p.options.Turns == 0 {
		return
	}
	p.ends = append(slices.DeleteFunc(p.ends, func(e int64) bool { return e <= opening }), end)
	if len(p.ends) >= p.options.Turns {
		p.summarise(opening, p.ends[0])
		p.ends = p.ends[1:]
	}
}

func (p *replay) hold(w *window, end Position, millis int64) error {
	if err := p.flush(); err != nil {
		return err
	}
	p.waiting = &Stop{Conversation: w.build(), End: end}
	if millis != 0 {
		p.waiting.Time = time.UnixMilli(millis).UTC()
	}
	return p.ctx.Err()
}

func (p *replay) flush() error {
	s := p.waiting
	if s == nil {
		return nil
	}
	p.waiting = nil
	return p.visit(*s)
}

func (p *replay) finish(size int64) error {
	var err error
	switch {
	case p.file.document:
		err = p.finishDocument(size)
	case p.last != nil:
		end, marked := p.last.end, p.last.Ends
		if err = p.stop(); p.waiting != nil && p.waiting.End == end {
			p.waiting.Unmarked = !marked
		}
	}
	if err != nil {
		return err
	}
	if s := p.waiting; s != nil {
		after := p.records[len(p.upTo(s.End.Offset).records):]
		s.Last = !slices.ContainsFunc(after, func(r *Record) bool { return r.Has(Agent, Action) })
	}
	return p.flush()
}

// finishDocument takes the end of a document for a stop, whatever the agent did last.
func (p *replay) finishDocument(size int64) error {
	var millis int64
	acted := false
	for _, r := range slices.Backward(p.records) {
		if !acted && r.HasPrompt() && !r.Has(Agent, Action) {
			return nil
		}
		acted = acted || r.Ends || r.Has(Agent, Action)
		if millis = r.millis; millis != 0 {
			break
		}
	}
	if !acted {
		return nil
	}
	return p.hold(p.final(size), Position{Offset: size, Line: p.file.lines}, millis)
}
