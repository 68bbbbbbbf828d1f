//go:build unix

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// BenchmarkCompare runs this tree's binary and another by turns, as whole
// processes, and reports the ratio of their processor times:
//
//	DONEYET_BENCH_OTHER=/path/to/doneyet DONEYET_BENCH_SESSIONS=/path/to/folder \
//		go test ./cmd/doneyet -run '^$' -bench Compare -benchtime 1x
func BenchmarkCompare(b *testing.B) {
	other, folder := os.Getenv("DONEYET_BENCH_OTHER"), os.Getenv("DONEYET_BENCH_SESSIONS")
	if !filepath.IsAbs(other) || !filepath.IsAbs(folder) {
		b.Skip("set DONEYET_BENCH_OTHER to a binary and DONEYET_BENCH_SESSIONS to a folder of transcripts, as absolute paths")
	}
	var checks [][]string
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			checks = append(checks, []string{"check", "--json", path})
		}
		return err
	})
	if err != nil || len(checks) == 0 {
		b.Fatalf("no transcripts in %s: %v", folder, err)
	}
	ours, theirs := copyOf(b, releaseBuild(b)), copyOf(b, other)
	b.Run("check", func(b *testing.B) { compare(b, ours, theirs, checks) })
	// One audit is so long that a shared machine's load can change under it.
	audits := slices.Repeat([][]string{{"audit", "--json", folder}}, 7)
	b.Run("audit", func(b *testing.B) { compare(b, ours, theirs, audits) })
}

// copyOf evens out how the page cache holds a binary, which can be worth a tenth of a stop.
func copyOf(b *testing.B, binary string) string {
	name := filepath.Join(b.TempDir(), "doneyet")
	if out, err := exec.Command("cp", binary, name).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return name
}

func compare(b *testing.B, ours, theirs string, commands [][]string) {
	home := b.TempDir()
	var our, their costs
	for b.Loop() {
		for _, args := range commands {
			our.run(b, home, ours, args)
			their.run(b, home, theirs, args)
		}
	}
	b.ReportMetric(our.mean(), "cpu-ms")
	b.ReportMetric(our.mean()/their.mean(), "mean-ratio")
	b.ReportMetric(our.median()/their.median(), "median-ratio")
	b.ReportMetric(our.peakMB, "peak-MB")
	b.ReportMetric(their.peakMB, "other-peak-MB")
}

type costs struct {
	millis []float64
	peakMB float64
}

func (c *costs) run(b *testing.B, home, binary string, args []string) {
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home}
	// The answer goes to a file, since a child is charged its parent's peak memory.
	out, err := os.Create(filepath.Join(home, "answer.json"))
	if err != nil {
		b.Fatal(err)
	}
	defer out.Close()
	cmd.Stdout = out
	runErr := cmd.Run() // an unfinished stop has an exit code of its own
	if info, err := out.Stat(); err != nil || info.Size() == 0 {
		b.Fatalf("%v gave no answer: %v", cmd, runErr)
	}
	state := cmd.ProcessState
	c.millis = append(c.millis, float64(state.UserTime()+state.SystemTime())/float64(time.Millisecond))
	c.peakMB = max(c.peakMB, peakMB(state))
}

func (c *costs) mean() (mean float64) {
	for _, ms := range c.millis {
		mean += ms / float64(len(c.millis))
	}
	return mean
}

func (c *costs) median() float64 { return slices.Sorted(slices.Values(c.millis))[len(c.millis)/2] }
