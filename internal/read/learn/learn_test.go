package learn

import (
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

func featuresOf(text string) (f Features) {
	f.Reset()
	f.AddText(0, prose.Tokenize(text), 1)
	return f
}

func fitted(t *testing.T, o Options) Model {
	lines, err := ParseLines(`# comment
Passes: The tests pass.
Passes: All checks pass now.
Passes Asks: Lint passes, shall I push?
Asks: Shall I go on?
?Passes: The tests pass.
-: The file is long.
-: All checks are slow.`, []string{"Passes", "Asks"})
	if err != nil {
		t.Fatal(err)
	}
	var examples []Example
	for _, l := range lines {
		examples = append(examples, Example{featuresOf(l.Text), l.Labels, l.Unknown, 1})
	}
	o.Labels = 2
	return NewProblem(examples, o).Fit(nil)
}

func TestModelLearnsEachLabel(t *testing.T) {
	m := fitted(t, Options{Stamp: 1<<40 + 7})
	for text, want := range map[string]uint64{"The new tests pass.": 1, "Shall I push?": 2, "The file is slow.": 0, "": 0} {
		if s := m.Score(featuresOf(text)); s.Likely() != want {
			t.Errorf("%q: got %b, want %b", text, s.Likely(), want)
		}
	}
	if m.Stamp() != 1<<40+7 || m != fitted(t, Options{Stamp: 1<<40 + 7}) {
		t.Error("the stamp is lost, or a second fit differs")
	}
}

func TestLeanShiftsOneLabel(t *testing.T) {
	if s := fitted(t, Options{Lean: Scores{1: 20}}).Score(featuresOf("The file is long.")); s.Likely() != 2 || s.Odds(1) < 0.99 {
		t.Errorf("got %v", s[:2])
	}
}

func TestBadLinesAreNamed(t *testing.T) {
	for data, want := range map[string]string{"\nAsk: Why?": `line 2: no label is named "Ask"`, "Why?": "line 1: no colon"} {
		if _, err := ParseLines(data, []string{"Asks"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", data, err)
		}
	}
}

func TestThesaurusFindsWordsPhrasesAndAffixes(t *testing.T) {
	thesaurus := CompileClasses(map[string]string{"": "not: can_t\nwork: fix test*\ncan: can\n", "xx": "not: 无法\nwork: *ando\n"}).In("xx")
	for text, want := range map[string]string{"can't": "not", "can go": "can", "無法": "not", "Testing": "work", "probando": "work", "fixture": ""} {
		if class, _ := thesaurus.classAt(prose.Tokenize(text)); class != prose.KeyOf(want) {
			t.Errorf("%q is not of class %q", text, want)
		}
	}
}
