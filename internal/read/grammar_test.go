package read

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/read/phrase"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

func TestEveryLanguageHasEveryRule(t *testing.T) {
	if err := book().Check(); err != nil {
		t.Fatal(err)
	}
	for _, code := range book().Codes() {
		newGrammar(func(name string) *phrase.Rule {
			if book().Language(code).Rule(name) == nil {
				t.Errorf("%s has no rule %s", code, name)
			}
			return nil
		})
	}
}

// A rule's index may only save work: searching must find what trying every place finds.
func TestIndexHidesNoMatch(t *testing.T) {
	for _, c := range messageCases(t) {
		tokens := prose.Tokenize(c.text)
		g := grammarOf(c.language)
		for _, rule := range append(g.guards[:], g.asks, g.courtesy, g.supposed, g.addresses, g.passes) {
			want := false
			for i := range tokens {
				_, ok := rule.At(tokens, i)
				want = want || ok
			}
			if got := rule.Match(tokens); got != want {
				t.Errorf("%q: found %v, want %v", c.text, got, want)
			}
		}
	}
}
