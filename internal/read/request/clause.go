package request

import (
	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// A clause is a sentence's tokens from start up to end, and its share of the sentence's acts.
type clause struct {
	start, end int
	acts       Want
	scores     *learn.Scores
}

// doubtful is the score below which a sentence is not worth a closer look for an order.
const doubtful = -2.5

// clauses cuts s where a new order, question or prohibition starts. The sentence as
// a whole has most say in what is done, since "how do I build and deploy it?"
// orders nothing; its pieces show where.
func (r *reader) clauses(s *sentence) []clause {
	const opens = sets | forbids | manual | Retraction | Checkpoint
	whole := []clause{{0, len(s.tokens), s.acts, s.scores}}
	if s.score(orders) < doubtful {
		return whole
	}
	spans := s.pieces()
	if len(spans) < 2 {
		return whole
	}
	for i := range spans {
		c := &spans[i]
		c.scores = r.score(s, c.start, c.end)
		c.acts = s.likely(c.scores)
		s.heed(c)
	}
	whole[0].acts = s.acts
	var clauses []clause
	for _, c := range spans {
		if n := len(clauses); n > 0 && !clauses[n-1].endsBefore(c, opens&s.acts) {
			clauses[n-1].absorb(c)
		} else {
			clauses = append(clauses, c)
		}
	}
	if len(clauses) < 2 || !s.acts.any(orders) {
		return whole
	}
	share(s.acts, clauses)
	return clauses
}

// heed lets a piece tip the balance for an act that the rest of a long sentence had drowned.
func (s *sentence) heed(c *clause) {
	const say = 0.35
	for rest := c.acts &^ (s.acts | Replies | asks | optional | manual); rest != 0; rest &= rest - 1 {
		act := label(rest)
		if score := (1-say)*s.scores[act] + say*c.scores[act]; score > 0 {
			s.acts, s.scores[act] = s.acts|1<<act, score
		}
	}
}

// endsBefore reports whether c and next can each stand alone. A word or two after a
// comma is more often the next noun of a list, so it takes a deed or a check.
func (c *clause) endsBefore(next clause, opens Want) bool {
	const fewWords = 2
	return c.acts.any(opens) && next.acts.any(opens) && (next.end-next.start > fewWords || next.acts.any(anyDeed|verifies|forbids|edits))
}

func (c *clause) absorb(next clause) {
	c.end, c.acts = next.end, c.acts|next.acts
	for i, score := range next.scores {
		c.scores[i] = max(c.scores[i], score)
	}
}

// share gives each of acts to the clauses that show it, or else to the one that comes nearest.
func share(acts Want, clauses []clause) {
	var shown Want
	for i := range clauses {
		clauses[i].acts &= acts
		shown |= clauses[i].acts
	}
	for rest := acts &^ shown; rest != 0; rest &= rest - 1 {
		best, act := &clauses[0], label(rest)
		for i := range clauses {
			if clauses[i].scores[act] > best.scores[act] {
				best = &clauses[i]
			}
		}
		best.acts |= 1 << act
	}
	// A condition covers the rest of its sentence.
	for i := 1; i < len(clauses); i++ {
		clauses[i].acts |= clauses[i-1].acts & optional
	}
}

// pieces cuts s at every comma and conjunction outside brackets, and leaves those out.
func (s *sentence) pieces() []clause {
	var pieces []clause
	start, depth := 0, 0
	cut := func(end, next int) {
		if end > start {
			pieces = append(pieces, clause{start: start, end: end})
		}
		start = next
	}
	for i := range s.tokens {
		switch t := &s.tokens[i]; {
		case t.Kind == prose.Mark && t.Text == "(":
			depth++
		case t.Kind == prose.Mark && t.Text == ")":
			depth = max(0, depth-1)
		case depth > 0 || i < start:
		case s.Text[t.Start:t.End] == "、" && i > 0 && !syllabic(s.tokens[i-1]):
		case t.Kind == prose.Mark && t.EndsClause() && i+1 < len(s.tokens), classOf(t)&(joiner|contrast) != 0 && !syllabic(*t):
			cut(i, i+1)
		case syllabic(*t) && i+2 < len(s.tokens):
			if n := s.syllabicJoint(i); n > 0 {
				cut(i, i+n)
			} else if t.Text == "고" && s.tokens[i+1].Start > t.End {
				cut(i+1, i+1)
			}
		}
	}
	cut(len(s.tokens), 0)
	return pieces
}

// syllabicJoint is the number of characters in the conjunction at token i, or 0.
func (s *sentence) syllabicJoint(i int) int {
	classes := lexicon().classes
	switch {
	case classes[prose.KeyOf(s.tokens[i].Text+s.tokens[i+1].Text)]&(joiner|contrast) != 0:
		return 2
	case classOf(&s.tokens[i])&(joiner|contrast) != 0 && i > 0 && s.tokens[i-1].Text != "合":
		return 1
	}
	return 0
}
