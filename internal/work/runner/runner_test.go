package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The files in testdata are real output. These lines are from the runners' documented formats.
func TestLines(t *testing.T) {
	for want, lines := range map[Verdict][]string{
		Pass: {
			" 12 pass", "5 examples, 0 failures, 1 pending", "OK (5 tests, 9 assertions)", "  3 passed (2.1s)",
			"Passed!  - Failed:     0, Passed:     5, Skipped:     0, Total:     5, Duration: 9 ms - A.dll (net8.0)",
			"5 runs, 9 assertions, 0 failures, 0 errors, 0 skips", "[  PASSED  ] 3 tests.", "BUILD SUCCESSFUL in 2s",
			"Results: 6/6 passed", "Passed: 6 Failed: 0", "✅ All tests passed!", "web:test:  Tests  4 passed (4)",
			"Success: no issues found in 3 source files", "0 errors, 1 warning, 0 informations", "All checks passed!", "0 issues.",
			"3 files inspected, no offenses detected", " Tasks:    2 successful, 2 total", "\x1b[32m3 passed\x1b[0m in 65.01s (0:01:05)",
		},
		Fail: {
			" 1 fail", "(fail) cart > adds [0.1ms]", "5 examples, 1 failure", "rspec ./spec/a_spec.rb:3 # adds",
			"Tests: 5, Assertions: 9, Failures: 1.", "Tests: 5, Assertions: 9, Errors: 1.", "54 tests completed, 1 failed",
			"OrderTest > cancels() FAILED", "Failed!  - Failed:     1, Passed:     4, Skipped:     0, Total:     5, Duration: 9 ms",
			"[  FAILED  ] Cart.Adds (0 ms)", "Results: 5/6 passed", "Passed: 5 Failed: 1", "=== 2 errors in 0.31s ===",
			"Found 1 error in 1 file (checked 3 source files)", "a.py:3: error: Bad type  [arg-type]", "Found 2 errors.", "2 issues:",
			"3 files inspected, 2 offenses detected", "[warn] Code style issues found in 2 files.", "[lint] ERROR task failed",
			"50%\r1 failed, 2 passed in 0.10s", "A.cs(3,1): error CS1002: ; expected", "ERROR: failed to solve: context canceled",
		},
		Empty: {"0 examples, 0 failures", "No tests executed!", "Tests run: 0, Failures: 0, Errors: 0, Skipped: 0", "== 3 skipped in 0.01s =="},
		Unable: {
			"zsh: command not found: pytest", `error: Script not found "tset"`, "error: unexpected argument '--x' found",
			"ERROR: file or directory not found: tset", "Task 'tset' not found in root project 'a'.",
		},
		0: {
			"ok", "ok then 3 more", "We had 3 failed logins", "retry 2 failed", "0 fail", "2 errors", "errors: 3", "3 files changed",
			"Error: 404", "test failed 3 times before the fix", "+1 failed, 2 passed in 0.10s", "not ok 3 - later # TODO",
			"a_test.go:12: unknown flag: -x", "ModuleNotFoundError: No module named 'cart'",
		},
	} {
		for _, line := range lines {
			var got Verdict
			if signals := Scan(line); len(signals) > 0 {
				got = signals[0].Verdict
			}
			if got != want {
				t.Errorf("%q: got verdict %d, want %d", line, got, want)
			}
		}
	}
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	signals := Scan("--- FAIL: TestFirst\n" + strings.Repeat("--- FAIL: TestMore\n", 10_000) + "FAIL\n")
	if n := len(signals); n > 3*maxSignals || signals[0].Name != "TestFirst" || signals[n-1].Line != "FAIL" {
		t.Errorf("got %d signals, from %+v to %+v", n, signals[0], signals[n-1])
	}
}

func FuzzScan(f *testing.F) {
	samples, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(samples) == 0 {
		f.Fatal("no samples:", err)
	}
	for _, name := range samples {
		sample, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(sample))
	}
	f.Fuzz(func(t *testing.T, output string) {
		for _, s := range Scan(output) {
			if s.Topic == 0 || s.Line == "" || len(s.Line) > maxLine || strings.ContainsAny(s.Line, "\n\x1b") {
				t.Errorf("malformed signal %+v", s)
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	output := strings.Repeat("=== RUN   TestParse/leap_year\n    date_test.go:31: parsed 2024-02-29 as expected\n--- PASS: TestParse/leap_year (0.00s)\n"+
		"2026/01/31 09:29:21 INFO request served path=/orders status=200\n", 100)
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		Scan(output)
	}
}
