package request

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// SetsAside reports whether a message has a name in a sentence that says "except" or "ignore".
func SetsAside(message, name string) bool {
	return slices.ContainsFunc(split(message), func(s *sentence) bool {
		return strings.Contains(s.Text, name) && (learn.Mentions(nil, s.senses, "except") || strings.Contains(s.Text, "ignore"))
	})
}

// Negated returns the terms that follow a "not", "no" or "without" in their clause.
func Negated(message string) Terms {
	terms := Terms{}
	for _, s := range split(message) {
		for i := range s.tokens {
			if classOf(&s.tokens[i])&negator == 0 {
				continue
			}
			clause := s.tokens[i+1:]
			if end := slices.IndexFunc(clause, func(t prose.Token) bool { return t.EndsClause() }); end >= 0 {
				clause = clause[:end]
			}
			terms.add(clause)
		}
	}
	return terms
}
