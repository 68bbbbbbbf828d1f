package learn

import (
	"math"
	"math/rand/v2"
	"slices"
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

// A fit that stops short gives weights that change at random with every new example.
func TestTheOrderOfExamplesHardlyShows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	examples := make([]Example, 4000)
	for i := range examples {
		e := &examples[i]
		e.Features.Reset()
		for range 12 {
			word := uint64(random.ExpFloat64() * 150)
			if e.Features.Add(0, word, 0, 0.4); word%97 == 5 && random.IntN(4) > 0 {
				e.Labels = 1
			}
		}
		e.Weight = 1
	}
	o := Options{Labels: 1, Sparsity: 0.05}
	first := NewProblem(examples, o).Fit(nil)
	slices.Reverse(examples)
	second, squares := NewProblem(examples, o).Fit(nil), 0.0
	for _, e := range examples {
		squares += math.Pow(float64(first.Score(e.Features)[0]-second.Score(e.Features)[0]), 2)
	}
	if spread := math.Sqrt(squares / float64(len(examples))); spread > 0.15 {
		t.Errorf("the scores differ by %.2f", spread)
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
