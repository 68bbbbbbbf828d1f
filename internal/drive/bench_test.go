//go:build unix

package drive

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/store/file"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

type passing struct{}

func (passing) Verify(context.Context) verdict.Verification {
	return verdict.Verification{OracleExpected: true, Command: "make test", Observed: verdict.Passed}
}

const oneItemARound = `N=$DONEYET_ROUND
echo $N >part$N.txt
sed -i.old "s/\[ \] \(Write part$N.txt\)/[x] \1/" tasks.md && rm tasks.md.old
[ $N = 1 ] && said='Work through tasks.md.' || said='[doneyet] Go on.'
printf '{"role":"user","content":"%s"}\n{"role":"assistant","content":"I wrote part %s."}\n' "$said" $N >>"$DONEYET_TRANSCRIPT"`

// BenchmarkRound runs 30 rounds in a Git repository of 10,000 files. The time
// for a round includes the agent, a shell script, and a verifier that takes none.
func BenchmarkRound(b *testing.B) {
	const rounds = 30
	root, _ := filepath.EvalSymlinks(b.TempDir())
	b.Chdir(root)
	write := func(path, content string) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
			b.Fatal("cannot write", path)
		}
	}
	for i := range 10_000 {
		write(fmt.Sprintf("pkg%d/file%d%s.go", i/20, i, []string{"", "", "", "_test"}[i%4]), strings.Repeat("var x = 1\n", 400))
	}
	if out, err := exec.Command("sh", "-c", "git init -q && git add .").CombinedOutput(); err != nil {
		b.Fatal(err, string(out))
	}
	var inRounds, besides, runs int64
	var cpu time.Duration
	for b.Loop() {
		var list strings.Builder
		for i := 1; i <= rounds; i++ {
			fmt.Fprintf(&list, "- [ ] Write part%d.txt\n", i)
			_ = os.Remove(fmt.Sprintf("part%d.txt", i))
		}
		write("tasks.md", list.String())
		checklist, _ := ReadChecklist("tasks.md")
		agent, _ := Open(Spec{Argv: []string{"sh", "-c", oneItemARound}, Scratch: b.TempDir()})
		var last time.Duration
		s := Driver{
			Report: func(r Round) {
				now := cpuTime()
				if r.Number > 1 {
					cpu += now - last
				}
				last = now
			},
			Agent: agent, Checklist: checklist, Project: root, Stdout: io.Discard, Stderr: io.Discard, Log: file.New(b.TempDir()),
			Judge: pipeline.Judge{Verifier: passing{}, Workspace: &workspace.Project{Root: root}},
		}.Run(b.Context())
		if s.ExitCode != 0 || len(s.Rounds) != rounds {
			b.Fatalf("%s after %d rounds: %s", s.Status, len(s.Rounds), s.Reason)
		}
		runs, besides = runs+1, besides+s.Milliseconds
		for _, r := range s.Rounds {
			inRounds, besides = inRounds+r.Milliseconds, besides-r.Milliseconds
		}
	}
	b.ReportMetric(float64(inRounds)/float64(runs*rounds), "ms/round")
	b.ReportMetric(float64(cpu.Milliseconds())/float64(runs*(rounds-1)), "cpu-ms/round")
	b.ReportMetric(float64(besides)/float64(runs), "ms/snapshot")
}

// cpuTime is this process's and its children's, which a busy machine distorts less than the clock.
func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var used syscall.Rusage
		_ = syscall.Getrusage(who, &used)
		total += time.Duration(used.Utime.Nano() + used.Stime.Nano())
	}
	return total
}
