package request

import "github.com/doneyet-dev/doneyet/internal/read/prose"

// A Series is a row such as "dev, staging and prod" in an order. It is not to be changed.
type Series struct {
	// Quote is the sentence, and Members the user's words for each thing.
	Quote   string
	Members []string
}

const (
	fewestMembers = 3
	// memberTokens is the most that a member has. A longer piece is a clause.
	memberTokens = 3
)

// series finds the first row of short pieces that commas part and a conjunction closes.
func (s *sentence) series() Series {
	if s.acts&(orders|forbids|optional|manual|asks) != orders || s.scores.Odds(label(orders)) < sureOdds {
		return Series{}
	}
	pieces := s.pieces()
	for last := fewestMembers - 1; last < len(pieces); last++ {
		if classOf(&s.tokens[pieces[last].start-1])&joiner == 0 {
			continue
		}
		first := last - 1
		for first > 0 && pieces[first].end-pieces[first].start <= memberTokens && s.tokens[pieces[first].start-1].Text == "," {
			first--
		}
		// In "nice, commit and push" nothing leads up to the pieces, so they are no row of things.
		if ledUpTo := first > 0 || pieces[0].end-pieces[0].start > pieces[1].end-pieces[1].start; ledUpTo && last-first+1 >= fewestMembers {
			return Series{s.Text, s.members(pieces[first : last+1])}
		}
	}
	return Series{}
}

// members cuts the first and the last piece, which run on into the sentence, down to the length of their neighbours.
func (s *sentence) members(pieces []clause) (members []string) {
	first, last := &pieces[0], &pieces[len(pieces)-1]
	first.start = max(first.start, first.end-(pieces[1].end-pieces[1].start))
	last.end = min(last.end, last.start+pieces[1].end-pieces[1].start)
	for _, c := range pieces {
		for c.end-c.start > 1 && s.tokens[c.end-1].Kind == prose.Mark {
			c.end--
		}
		members = append(members, s.written(c.start, c.end))
	}
	return members
}
