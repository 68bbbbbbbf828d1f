package phrase

import (
	"testing"
	"testing/fstest"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

func book(source string) *Book {
	return Open(fstest.MapFS{"d/en.txt": {Data: []byte(source)}}, "d")
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"i'll [now] @verb", "Next, I’ll now **run** it.", true},
		{"i'll [now] @verb", "He said \"I'll run it\".", false},
		{"^ *ing ~ ` $", "✅ Editing the file `a b`...", true},
		{"^ *ing", "Done editing", false},
		{"^^ run", "If so, run it", true},
		{"tests ~ pass*", "Tests, they say, passed", false},
		{"tests ~~ pass*", "Tests, they say, passed", true},
		{"under # (ms|kb)", "under 200ms", true},
		{"let me !know", "Let me know", false},
		{"let me !know", "Let me see", true},
		{"(接下来|现在)~2修改", "现在我来修改main.go。", true},
		{"吗?", "要继续吗？", true},
		{"pass\n- not", "They do not pass", false},
		{"a|b|c|d|e|f|g h", "x g h", true},
	} {
		b := book("= verb\nrun|fix\n= rule\n" + c.pattern)
		if err := b.Check(); err != nil {
			t.Fatal(err)
		}
		if got := b.Language("en").Rule("rule").Match(prose.Tokenize(c.text)); got != c.want {
			t.Errorf("%q on %q = %v", c.pattern, c.text, got)
		}
	}
}

func TestCheckFindsMistakes(t *testing.T) {
	for _, pattern := range []string{"(a|b", "a)", "a||b", "@missing", "a\n= rule\nb"} {
		if book("= rule\n"+pattern).Check() == nil {
			t.Errorf("%q was accepted", pattern)
		}
	}
}
