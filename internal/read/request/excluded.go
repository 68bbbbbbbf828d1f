package request

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// Exceptions returns a message's sentences that say "except" or "ignore".
func Exceptions(message string) (sentences []string) {
	for _, s := range split(message) {
		if learn.Mentions(nil, s.senses, "except") || strings.Contains(s.Text, "ignore") {
			sentences = append(sentences, s.Text)
		}
	}
	return sentences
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
