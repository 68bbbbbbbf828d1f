package budget

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/verdict"
)

var unfinished = verdict.Verdict{Decision: verdict.Continue, Status: verdict.Unfinished, NextStep: "Fix it.", Policy: verdict.Mission}

func TestNoSequenceOfStopsGetsPastTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		limits := Limits{PerGap: 1 + random.IntN(4), PerObjective: 1 + random.IntN(10)}
		var s State
		nudges, progress, progressAtNudge, perGap := 0, 0, -1, map[string]int{}
		for range 60 {
			progress = max(0, progress+random.IntN(4)-1)
			m := Marks{Objective: []string{"task", ""}[random.IntN(2)*min(nudges, 1)], Gap: fmt.Sprint(random.IntN(4)), Progress: progress}
			if nudges == 0 {
				m.Objective = "task"
			}
			if random.IntN(5) == 0 {
				s.Spend(verdict.Verdict{Decision: verdict.Stop}, m, limits)
				continue
			}
			v := s.Spend(unfinished, m, limits)
			if v.Decision == verdict.Stop {
				if v.Status != verdict.GaveUp || v.NextStep != "" || v.Native["should_complete"] != true {
					t.Fatalf("running out gave %+v", v)
				}
				continue
			}
			nudges++
			perGap[m.Gap]++
			if nudges > limits.PerObjective || perGap[m.Gap] > limits.PerGap || progress <= progressAtNudge {
				t.Fatalf("nudge %d, gap %d times, progress %d after %d, under %+v", nudges, perGap[m.Gap], progress, progressAtNudge, limits)
			}
			progressAtNudge = progress
		}
		if nudges == 0 {
			t.Fatal("the first nudge was refused")
		}
	}
}

func TestANewObjectiveHasANewBudget(t *testing.T) {
	var s State
	s.Spend(unfinished, Marks{Objective: "a", Stop: "1"}, Limits{})
	if !s.Seen(Marks{Stop: "1"}) || s.Seen(Marks{Stop: "2"}) || s.Left(Limits{}) != DefaultPerObjective-1 {
		t.Errorf("after one nudge: %+v", s)
	}
	if v := s.Spend(unfinished, Marks{Objective: "b"}, Limits{}); v.Decision != verdict.Continue {
		t.Errorf("got %+v", v)
	}
}
