package budget

import (
	"encoding/json"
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

func TestAGapThatShrinksIsNotTheSameGap(t *testing.T) {
	for sizes, want := range map[string]int{"6543211": 7, "5555555": 3, "5454545": 4} {
		var s State
		for i, size := range sizes {
			s.Spend(unfinished, Marks{Gap: "tests", Size: int(size - '0'), Progress: i}, Limits{})
		}
		if s.Nudges != want {
			t.Errorf("sizes %s got %d nudges, want %d", sizes, s.Nudges, want)
		}
	}
}

func TestATurnThatAHookContinuedRefillsNothing(t *testing.T) {
	var s State
	nudges := 0
	for i := range 30 {
		m := Marks{Objective: fmt.Sprint(i), Gap: fmt.Sprint(i), Progress: 1, Continued: i > 0}
		if s.Spend(unfinished, m, Limits{}).Decision == verdict.Continue {
			nudges++
		}
	}
	if nudges != DefaultPerObjective {
		t.Errorf("got %d nudges", nudges)
	}
}

func TestAStateOfTheFirstReleaseGoesOn(t *testing.T) {
	var s State
	if err := json.Unmarshal([]byte(`{"objective":"9f2c","nudges":2,"gaps":{"claims":2},"progress":5,"last_stop":"41d7"}`), &s); err != nil {
		t.Fatal(err)
	}
	third := s.Spend(unfinished, Marks{Objective: "9f2c", Gap: "claims", Progress: 6}, Limits{})
	fourth := s.Spend(unfinished, Marks{Objective: "9f2c", Gap: "claims", Progress: 7}, Limits{})
	if third.Status != verdict.Unfinished || fourth.Status != verdict.GaveUp || s.Left(Limits{}) != 5 {
		t.Errorf("got %s, then %s, with %+v", third.Status, fourth.Status, s)
	}
}
