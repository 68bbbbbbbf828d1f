package linear

import "testing"

func TestFitLearnsWhatTellsExamplesApart(t *testing.T) {
	yes, no, noise := Hash(0, 1, 0, 1), Hash(0, 2, 0, 1), Hash(1, 1, 0, 1)
	var examples []Example
	for range 50 {
		examples = append(examples, Example{[]Feature{yes, noise}, true, 1}, Example{[]Feature{no, noise}, false, 1})
	}
	w := Fit(examples)
	if a, b, c := w.Score([]Feature{yes}), w.Score([]Feature{no}), w.Score([]Feature{noise}); a < 1 || b > -1 || c*c > 0.1 {
		t.Errorf("scores are %v, %v and %v", a, b, c)
	}
	if Fit(examples) != w {
		t.Error("a second fit differs")
	}
	if damaged := w[1:]; damaged.Valid() || damaged.Score([]Feature{yes}) != 0 {
		t.Error("damaged weights were used")
	}
}
