package house

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func TestRunsOnlyTheRulesWhosePathsChanged(t *testing.T) {
	root := t.TempDir()
	for _, c := range []struct {
		pattern, changed string
		want             bool
	}{
		{"shop/**/*.py", "shop/cart.py", true},
		{"shop/**/*.py", filepath.Join(root, "shop/a/b.py"), true},
		{"shop/**/*.py", "tests/shop/cart.py", false},
		{"shop/**/*.py", "../other/shop/cart.py", false},
		{"*.sql", "db/001.sql", true},
		{"./*.sql", "db/001.sql", false},
		{"docs/", "docs/a/b.md", true},
		{"src/*.{ts,tsx}", "src/App.tsx", true},
	} {
		rules := Rules{
			List: []Rule{{Name: "r", Paths: []string{c.pattern}, Dir: root}}, Timeout: time.Minute,
			Verify: func(context.Context, Rule) verdict.Verification {
				return verdict.Verification{Observed: verdict.Passed}
			},
		}
		if ran := len(rules.Check(t.Context(), Changes{Dir: root, Paths: []string{c.changed}, Code: true})) == 1; ran != c.want {
			t.Errorf("%s after a change to %s: ran = %t", c.pattern, c.changed, ran)
		}
	}
}
