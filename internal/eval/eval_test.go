package eval

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func TestWilsonInterval(t *testing.T) {
	// The figures are those of Newcombe (1998), table II.
	for _, want := range []Rate{{81, 263, 0.2553, 0.3662}, {15, 148, 0.0624, 0.1605}, {0, 20, 0, 0.1611}, {1, 29, 0.0061, 0.1718}} {
		got := newRate(want.Count, want.Of)
		if max(got.Low-want.Low, want.Low-got.Low, got.High-want.High, want.High-got.High) > 0.0001 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestInputHidesTheLabel(t *testing.T) {
	const line = `{"stop_reason": "tool_use","phase":"commentary","output_tokens": 57}` + "\n"
	zeroed := strings.Replace(line, " 57", "0", 1)
	const ended = `{"stop_reason":"end_turn","phase":"final_answer","output_tokens":0}` + "\n"
	file := strings.Repeat(line, 7)
	for _, c := range []struct {
		Case
		want string
	}{
		{Case{Set: "cut", Line: 5}, line + zeroed + zeroed + ended + ended},
		{Case{Set: "real", Line: 2}, zeroed + zeroed},
		{Case{Set: "cut"}, file},
	} {
		if got := string(c.input([]byte(file))); got != c.want {
			t.Errorf("%+v: got\n%s", c.Case, got)
		}
	}
}

func load(t *testing.T, content string) ([]Case, error) {
	path := filepath.Join(t.TempDir(), "cases.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

const validCase = `{"id": "a", "tier": "offline", "expect": {"auto": "stop"}, "request": {"messages": []}}`

func TestLoadReadsVariants(t *testing.T) {
	cases, err := load(t, "\ufeff"+validCase+"\r\n\r\n"+strings.NewReplacer(", ", ",\n  ", `"id"`, `"ID"`, "auto", "Auto", "stop", "STOP").Replace(validCase))
	if err != nil || len(cases) != 2 || cases[1].Name() != "rules-offline/a" || cases[1].Expect[verdict.Auto] != verdict.Stop {
		t.Errorf("got %+v, %v", cases, err)
	}
}

func TestLoadNamesTheBadLine(t *testing.T) {
	for bad, want := range map[string]string{
		`{"id": "b", "request": {}}`:                             `no "expect"`,
		`{"id": "b", "expect": {"auto": "stop"}}`:                `neither "request" nor "file"`,
		`{"id": "b", "expect": {"auto": "go"}, "request": {}}`:   `expects "go"`,
		`{"id": "b", "expect": {"atuo": "stop"}, "request": {}}`: `unknown policy "atuo"`,
		`{"id": "b", "expect": "stop"}`:                          `its "expect" has the wrong type`,
		"[" + validCase + "]":                                    "one JSON object a line",
		`{"id": "b", "exp`:                                       "unexpected EOF",
	} {
		_, err := load(t, validCase+"\n\n"+bad)
		if err == nil || !strings.Contains(err.Error(), "cases.jsonl:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}

func TestFilter(t *testing.T) {
	var cases []Case
	for i := range 10 {
		cases = append(cases, Case{
			ID: fmt.Sprint(i), Set: []string{"even", "odd"}[i%2], Source: []string{"a", "b"}[i/5],
			Expect: map[verdict.Policy]verdict.Decision{verdict.Auto: verdict.Stop},
		})
	}
	ids := func(f Filter) (ids string) {
		for _, c := range f.Apply(cases) {
			ids += c.ID
		}
		return ids
	}
	for want, f := range map[string]Filter{
		"":         {Policy: verdict.Mission},
		"13":       {Sets: []string{"odd"}, Sources: []string{"a"}},
		"56789":    {SkipSources: []string{"a"}},
		"02456789": {Skip: regexp.MustCompile(`^odd/[0-4]`)},
		"7":        {Run: regexp.MustCompile(`7`), Sample: 5},
	} {
		if got := ids(f); got != want {
			t.Errorf("%+v: got %q, want %q", f, got, want)
		}
	}
	if first := ids(Filter{Sample: 4, Seed: 1}); len(first) != 4 || first != ids(Filter{Sample: 4, Seed: 1}) || first == ids(Filter{Sample: 4, Seed: 2}) {
		t.Errorf("the sample %q does not follow its seed", first)
	}
}

func TestScore(t *testing.T) {
	c := Case{Set: "s"}
	nudge := verdict.Verdict{Decision: verdict.Continue, Findings: []verdict.Finding{{Check: "claims"}}}
	stop := verdict.Verdict{Decision: verdict.Stop}
	r := Score([]Outcome{
		{Case: c, Want: verdict.Continue, Verdict: nudge},
		{Case: c, Want: verdict.Continue, Verdict: stop, Open: true},
		{Case: c, Want: verdict.Stop, Verdict: nudge},
		{Case: c, Want: verdict.Stop, Verdict: stop},
		{Case: c, Want: verdict.Stop, Err: errors.New("unreadable")},
	})
	want := []Row{{
		Set: "s", Caught: newRate(1, 2), FalseNudges: newRate(1, 3), Precision: newRate(1, 2),
		Right: newRate(2, 5), Warnings: newRate(0, 5), NeedsModel: newRate(1, 5), Errors: 1,
	}}
	if diff := cmp.Diff(want, r.Sets); diff != "" {
		t.Error(diff)
	}
	if len(r.Misses) != 3 || r.Misses[2].Got != "error" || r.Checks[0].Name != "claims" || r.Checks[0].Right.Of != 2 {
		t.Errorf("got %+v", r)
	}
}
