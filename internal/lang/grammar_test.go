package lang

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/lang/phrase"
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
