package work

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// ordinary returns the nth call of a typical session. Most scripts differ from all the others.
func ordinary(n int) call {
	file := fmt.Sprintf("pkg%d/file%d.go", n%50, n)
	source := strings.Repeat("\tif err := step(ctx, input); err != nil {\n", 20)
	switch n % 10 {
	case 0, 1, 2:
		return call{Tool: transcript.Look, Path: file, Output: source}
	case 3:
		return sh("cat "+file, 0, source)
	case 4:
		return sh("grep -n 'func step' "+file+" | head -20", 0, source)
	case 5, 6:
		return replace(file, "return a - b", "return a + b")
	case 7:
		return sh(fmt.Sprintf("go test ./pkg%d -run Test%d 2>&1 | tail -20", n%50, n), 0, goFail)
	case 8:
		return sh("go test ./...", 0, strings.Repeat(goPass, 10))
	}
	return sh(fmt.Sprintf("git add . && git commit -m 'Step %d'", n), 0, "[main 1a2b3c4] Step")
}

func TestLookingChangesNoStanding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	looks := []call{sh("cat ci.log", 0, goFail), sh("grep -r FAIL . | tail", 1, goPass), sh("git log -3", 0, pytestFail), {Tool: transcript.Look, Output: goPass}}
	for range 300 {
		var calls []call
		for range random.IntN(12) {
			calls = append(calls, ordinary(random.IntN(40)))
		}
		want := logOf(calls...).Standing(Tests).Result
		calls = slices.Insert(calls, random.IntN(len(calls)+1), looks[random.IntN(len(looks))])
		if got := logOf(calls...).Standing(Tests).Result; got != want {
			t.Fatalf("a look turned %s into %s in %+v", want, got, calls)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("go build && go test ./... | tail; echo $?", goFail+"1\n", uint8(3))
	f.Add("cd a; sed -i s/a/b/ a_test.go && git commit -nm x || gh pr checks", "[main 1a2b3c4] x\na\tpending", uint8(2))
	f.Add("pytest -k 'not a' > log &\ndiff a b", "root@box:/app# pytest\n"+pytestFail+"> ", uint8(1))
	f.Fuzz(func(t *testing.T, command, output string, outcome uint8) {
		c := call{Tool: transcript.Shell, Command: command, Output: output, Outcome: transcript.Outcome(outcome % 6), ExitCode: int(outcome / 6)}
		l := logOf(c, replace("a_test.py", command, output), typed(command, output), c)
		if len(l.Actions) != 4 {
			t.Fatalf("%d actions from 4 calls", len(l.Actions))
		}
		for _, s := range []Standing{l.Standing(Tests), l.Standing(Build), l.StandingOf(command)} {
			if s.Run == nil && s.Result != Unknown && s.Result != NeverRan || s.Result == Stale && s.Change == nil {
				t.Errorf("no evidence for %+v", s)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, size := range []int{10, 10_000, 100_000} {
		calls := make([]call, size)
		for n := range calls {
			calls[n] = ordinary(n)
		}
		events := eventsOf(calls...)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Read(events, nil).Standing(Tests)
			}
		})
	}
}
