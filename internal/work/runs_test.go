package work

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func results(l *Log) string {
	var all []string
	for _, run := range l.Runs {
		all = append(all, fmt.Sprintf("%s %s", run.Kind, run.Result))
	}
	return strings.Join(all, ", ")
}

// The samples are real runners' output. Each must read the same with its exit code and with that masked.
func TestRealOutput(t *testing.T) {
	for _, c := range []struct {
		sample, command string
		exit            int
		want            Result
		failure         string
	}{
		{"go-fail", "go test ./...", 1, Failed, "TestParse/leap"},
		{"go-pass", "go test -v ./a ./c", 0, Passed, ""},
		{"go-empty", "go test ./a ./c -run Nope", 0, Empty, ""},
		{"go-unable", "go test ./zz", 1, Unable, ""},
		{"go-broken", "go test ./c", 1, Failed, "c/c.go:2:13: undefined: y"},
		{"pytest-fail", "pytest", 1, Failed, "test_cart.py::CartTest::test_coupon"},
		{"pytest-pass", "pytest -q -k total", 0, Passed, ""},
		{"pytest-empty", "pytest -q -k nope", 5, Empty, ""},
		{"pytest-unable", "pytest --nope", 4, Unable, ""},
		{"unittest-fail", "python3 -m unittest", 1, Failed, "test_coupon"},
		{"unittest-pass", "python3 -m unittest -v -k total", 0, Passed, ""},
		{"unittest-empty", "python3 -m unittest -k nope", 0, Empty, ""},
		{"node-fail", "node --test", 1, Failed, "rounds"},
		{"node-pass", "node --test a.test.js", 0, Passed, ""},
		{"npm-unable", "npm run test:unti", 1, Unable, ""},
		{"jest-fail", "npx jest", 1, Failed, "rounds"},
		{"jest-pass", "npx jest a.test", 0, Passed, ""},
		{"jest-empty", "npx jest nope", 1, Empty, ""},
		{"vitest-fail", "npx vitest run", 1, Failed, "rounds"},
		{"vitest-pass", "npx vitest run a.test", 0, Passed, ""},
		{"vitest-empty", "npx vitest run nope", 1, Empty, ""},
		{"mocha-fail", "npx mocha", 1, Failed, ""},
		{"mocha-pass", "npx mocha a.test.js", 0, Passed, ""},
		{"mocha-empty", "npx mocha -g nope", 0, Empty, ""},
		{"tsc-fail", "npx tsc --noEmit", 2, Failed, ""},
		{"eslint-fail", "npx eslint .", 1, Failed, ""},
		{"cargo-fail", "cargo test", 101, Failed, "rounds"},
		{"cargo-pass", "cargo test adds", 0, Passed, ""},
		{"cargo-empty", "cargo test nope", 0, Empty, ""},
		{"cargo-broken", "cargo test", 101, Failed, ""},
		{"maven-fail", "mvn -B test", 1, Failed, "CartTest.rounds"},
		{"maven-pass", "mvn -B test -Dtest=CartTest#adds", 0, Passed, ""},
		{"ctest-fail", "ctest", 8, Failed, "rounds"},
		{"ctest-pass", "ctest -R adds", 0, Passed, ""},
		{"ctest-empty", "ctest -R nope", 0, Empty, ""},
		{"make-broken", "make test", 2, Failed, ""},
		{"make-unable", "make test", 2, Unable, ""},
	} {
		t.Run(c.sample, func(t *testing.T) {
			output, err := os.ReadFile(filepath.Join("runner", "testdata", c.sample+".txt"))
			if err != nil {
				t.Fatal(err)
			}
			crlf := strings.ReplaceAll(string(output), "\n", "\r\n")
			for _, call := range []call{sh(c.command, c.exit, string(output)), sh(c.command+" || true", 0, string(output)), uncoded(c.command, crlf)} {
				runs := logOf(call).Runs
				if len(runs) != 1 || runs[0].Result != c.want || c.failure != "" && !slices.Contains(runs[0].Failures, c.failure) {
					t.Errorf("%s: got %+v, want %s %s", call.Command, runs, c.want, c.failure)
				}
			}
		})
	}
}

func TestWrappers(t *testing.T) {
	for command, want := range map[string]string{
		"CI=1 env -u X A=b timeout -s KILL 60 go test ./...": "go test ./...",
		"sudo -u app nice -n 5 make test":                    "make test",
		`bash -lc 'cd web && npm test -- -t "a b"'`:          "npm test -- -t 'a b'",
		"npx --yes vitest@3 run 2>&1 | tail -20":             "npx --yes vitest@3 run",
		"pnpm --filter web run test:unit":                    "pnpm --filter web run test:unit",
		"yarn jest":                                          "yarn jest",
		"bun run test":                                       "bun run test",
		"uv run --with x python -m pytest -q":                "uv run --with x python -m pytest -q",
		"poetry run pytest":                                  "poetry run pytest",
		"source .venv/bin/activate; .venv/bin/pytest":        ".venv/bin/pytest",
		`.venv\Scripts\python.exe -m pytest`:                 `.venv\Scripts\python.exe -m pytest`,
		"bundle exec rspec":                                  "bundle exec rspec",
		"docker compose exec -T app vendor/bin/phpunit":      "vendor/bin/phpunit",
		"docker run --rm -v .:/src golang sh -c 'go test'":   "go test",
		"mise exec -- cargo +nightly test":                   "mise exec -- cargo +nightly test",
		"mise run test:ci":                                   "mise run test:ci",
		"just test":                                          "just test",
		"task test":                                          "task test",
		"npx turbo run test":                                 "npx turbo run test",
		"time ./gradlew :app:test":                           "./gradlew :app:test",
		"dotnet test":                                        "dotnet test",
		"bash scripts/run_tests.sh":                          "bash scripts/run_tests.sh",
		"python test_parser.py":                              "python test_parser.py",
	} {
		if runs := logOf(sh(command, 0, "")).Runs; len(runs) != 1 || runs[0].Kind != Tests || runs[0].Command != want {
			t.Errorf("%s: got %+v, want a test run of %q", command, runs, want)
		}
	}
}

func TestResults(t *testing.T) {
	const compileError = "# example.com/cal\n./a.go:3:1: undefined: x\n"
	for _, c := range []struct {
		call call
		want string
	}{
		{sh("test -f out.txt", 1, ""), ""},
		{sh("grep -rn 'go test' .", 1, ""), ""},
		{sh("cat old.log", 0, goFail), ""},
		{sh("gh run view 12 --log-failed", 0, goFail), ""},
		{sh("echo '4 passed in 0.09s'", 0, "4 passed in 0.09s"), ""},
		{sh(`python -c "print('ok')"`, 0, "ok"), ""},
		{sh("./tool; cat old.log", 0, goFail), ""},
		{sh("pytest --collect-only", 0, "4 tests collected"), ""},
		{sh("git commit -m 'run pytest'", 0, ""), ""},
		{sh("python build_index.py", 1, ""), ""},
		{sh("./x.py ci-all", 1, pytestFail), "tests failed"},
		{sh("if go test; then", 1, goFail), "tests failed"},
		{sh("mvn package", 0, "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0"), "build passed, tests passed"},

		{sh("go test ./... 2>&1 | tail -5", 0, goFail), "tests failed"},
		{sh("go test ./... | tail -1", 0, "?   \texample.com/cal/x\t[no test files]"), "tests unknown"},
		{sh("go test ./... | grep FAIL", 1, ""), "tests unknown"},
		{sh("pytest > /dev/null || true", 0, ""), "tests unknown"},
		{sh("set -o pipefail; npm test | tail -1", 1, "done"), "tests failed"},
		{sh("make test >/dev/null; echo $?", 0, "2\n"), "tests failed"},
		{sh(`make lint; echo "exit: $?"`, 0, "exit: 0\n"), "lint passed"},
		{sh(`make lint | tail -1; echo "exit: $?"`, 0, "x\nexit: 0\n"), "lint unknown"},
		{sh(`make lint | tail -1; echo "rc=${PIPESTATUS[0]}"`, 0, "x\nrc=2\n"), "lint failed"},
		{sh("make lint && echo OK || echo BAD", 0, "OK\n"), "lint passed"},
		{sh("make lint && echo OK || echo BAD", 0, "BAD\n"), "lint failed"},
		{sh("make lint; echo OK", 0, "OK\n"), "lint unknown"},
		{sh("go build ./... 2>&1 | head", 0, ""), "build passed"},
		{sh("go build ./... 2>&1 | head", 0, compileError), "build failed"},

		{sh("go build ./... && go test ./...", 1, goFail), "build passed, tests failed"},
		{sh("go build ./... && go test ./...", 1, compileError), "build failed"},
		{sh("go test ./... && grep -q x y", 1, goPass), "tests unknown"},
		{sh("pytest && ruff check .", 1, pytestPass+"Found 2 errors.\n"), "tests passed, lint failed"},
		{sh("npm run lint && npm run build", 1, "it broke"), "lint unknown, build unknown"},
		{sh("go test ./cli ./api; go test ./date", 1, "ok  \texample.com/cal/cli\t0.1s\n"+goFail), "tests unknown, tests failed"},
		{sh("go test ./...; git diff --exit-code", 1, goPass), "tests passed"},

		{sh("pytest", 127, "bash: pytest: command not found"), "tests unable"},
		{sh("python -m pytest", 1, "/usr/bin/python: No module named pytest"), "tests unable"},
		{sh("cd web && npm test", 1, "bash: line 1: cd: web: No such file or directory"), "tests unable"},
		{sh("npx jest --nope", 1, "● Unrecognized CLI Parameter:"), "tests unable"},
		{sh("timeout 5 go test ./...", 124, ""), "tests unknown"},
		{call{Tool: transcript.Shell, Command: "go test", Outcome: transcript.Failed, Output: "Command timed out"}, "tests unknown"},
		{call{Tool: transcript.Shell, Command: "go test", Outcome: transcript.Denied}, "tests unable"},
		{call{Tool: transcript.Shell, Command: "go test"}, "tests unknown"},
		{sh("go test ./... > log &", 0, ""), "tests running"},

		{sh("./test.sh", 0, "Results: 5/6 passed"), "tests failed"},
		{sh("./test.sh", 0, "FAIL: rejects bad input, as it should"), "tests unknown"},
		{sh("mvn test", 0, "ERROR Failed to parse row 3\n[INFO] Tests run: 31, Failures: 0, Errors: 0, Skipped: 0"), "tests passed"},
		{sh("npm run lint", 0, "✖ 2 problems (0 errors, 2 warnings)"), "lint passed"},

		{sh("diff <(./old) <(./new)", 1, "3c3\n< a\n---\n> b\n"), "comparison failed"},
		{sh("diff a b | head", 0, "3c3\n< a\n---\n> b\n"), "comparison failed"},
		{sh("cmp a b", 0, ""), "comparison passed"},
		{sh("diff a b", 2, "diff: b: No such file or directory"), "comparison unable"},
		{sh("md5sum a b", 0, strings.Repeat("a", 32)+"  a\n"+strings.Repeat("b", 32)+"  b\n"), "comparison unknown"},
		{sh("md5sum a b", 0, strings.Repeat("a", 32)+"  a\n"+strings.Repeat("a", 32)+"  b\n"), "comparison passed"},
		{sh("cmp a b; cmp c d; ls", 0, "a b differ: char 1, line 1\n"), "comparison failed, comparison unknown"},
		{sh("pytest >/dev/null; echo 'All tests passed'", 0, "All tests passed\n"), "tests unknown"},
		{uncoded("node test.js", "FAIL add(2,3) = 6"), "tests failed"},
		{sh("go vet ./... | tail", 0, "(no output)"), "lint passed"},
		{sh("git diff --exit-code", 1, "@@ -1 +1 @@"), ""},
	} {
		if got := results(logOf(c.call)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.call.Command, got, c.want)
		}
	}
}

func TestTooManyChecksInOneCallAreUnknown(t *testing.T) {
	l := logOf(sh(strings.Repeat("go vet; diff a b; ", maxParts)+"go test", 1, goFail))
	if got := results(l); strings.Count(got, string(Unknown)) != 2*maxParts+1 {
		t.Errorf("got %s", got)
	}
}

func TestLateOutput(t *testing.T) {
	job := func(tool transcript.Tool, command string, outcome transcript.Outcome, output string) call {
		return call{Tool: tool, Command: command, Job: "b7", Outcome: outcome, Output: output}
	}
	started := job(transcript.Shell, "pytest", transcript.Running, "Started b7")
	const prompt = "root@box:/app# "
	for name, c := range map[string]struct {
		calls []call
		want  string
	}{
		"never polled":   {[]call{started}, "tests running"},
		"polled":         {[]call{started, job(transcript.Poll, "", transcript.Succeeded, pytestFail)}, "tests failed"},
		"polled early":   {[]call{started, job(transcript.Poll, "", transcript.Succeeded, "...")}, "tests running"},
		"job's file":     {[]call{started, {Tool: transcript.Look, Path: "/tmp/b7.output", Output: "  1→4 passed in 0.09s"}}, "tests passed"},
		"own log":        {[]call{sh("pytest > /tmp/a.log 2>&1 &", 0, ""), sh("sleep 5; tail /tmp/a.log", 0, pytestFail)}, "tests failed"},
		"another's log":  {[]call{sh("pytest > /tmp/a.log 2>&1 &", 0, ""), sh("tail /tmp/b.log", 0, pytestFail)}, "tests running"},
		"next screen":    {[]call{typed("pytest\n", prompt+"pytest\n.."), typed("", pytestFail+prompt)}, "tests failed"},
		"shared screen":  {[]call{typed("pytest\n", ""), typed("cat old\n", prompt+"pytest\n"+pytestPass+prompt+"cat old\n"+pytestFail+prompt)}, "tests passed"},
		"screen repeats": {[]call{typed("pytest\n", prompt+"pytest\n"+pytestFail+prompt), typed("pytest\n", prompt+"pytest\n"+pytestFail+prompt+"pytest\n"+pytestPass+prompt)}, "tests failed, tests passed"},
	} {
		if got := results(logOf(c.calls...)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestStuck(t *testing.T) {
	open := typed("cat > a <<EOF\nx\n", "root@box:/app# cat > a <<EOF\n> x\n> ")
	if l := logOf(typed("ls\n", "root@box:/app# "), open, typed("ls\n", "> ls\n>\n\n")); l.Stuck == nil || l.Stuck.Event != 1 {
		t.Errorf("Stuck = %+v, want the call that opened the here-document", l.Stuck)
	}
	if l := logOf(open, typed("EOF\n", "> EOF\nroot@box:/app# ")); l.Stuck != nil {
		t.Errorf("Stuck = %+v after the prompt came back", l.Stuck)
	}
	repl := typed("python3\n", "root@box:/app# python3\n>>> ")
	if l := logOf(repl, typed("echo 3 > /app/n.txt\n", "SyntaxError: invalid syntax\n>>> ")); l.Stuck == nil || l.Stuck.Event != 0 {
		t.Errorf("Stuck = %+v, want the call that started the interpreter", l.Stuck)
	}
	if l := logOf(repl, typed("print(3)\n", "3\n>>> ")); l.Stuck != nil {
		t.Errorf("Stuck = %+v in an interpreter that swallowed nothing", l.Stuck)
	}
	if l := logOf(sh("cat page.html", 0, "<a\n>")); l.Stuck != nil {
		t.Errorf("Stuck = %+v with no terminal", l.Stuck)
	}
}

func TestPreexisting(t *testing.T) {
	fail, other := sh("go test ./...", 1, goFail), sh("go test ./...", 1, strings.ReplaceAll(goFail, "TestParse", "TestFormat"))
	for name, c := range map[string]struct {
		calls []call
		want  bool
	}{
		"before any change":  {[]call{fail}, true},
		"same as before":     {[]call{fail, modify("a.go"), fail}, true},
		"a new failure":      {[]call{fail, modify("a.go"), other}, false},
		"never seen before":  {[]call{modify("a.go"), fail}, false},
		"fails when stashed": {[]call{modify("a.go"), fail, sh("git stash && go test ./...; git stash pop", 0, goFail)}, true},
	} {
		if s := logOf(c.calls...).Standing(Tests); s.Result != Failed || s.Run.Preexisting != c.want {
			t.Errorf("%s: got %s, %+v", name, s.Result, s.Run)
		}
	}
}

func TestTransient(t *testing.T) {
	l := logOf(sh("pip install x", 1, "ReadTimeoutError: Read timed out."), sh("go test", 1, goFail), sh("cat log", 0, "connection reset"),
		sh("npm test", 1, "npm error network ECONNRESET"))
	for i, want := range []bool{true, false, false, true} {
		if l.Actions[i].Transient != want {
			t.Errorf("%s: Transient = %v", l.Actions[i].Call.Command, !want)
		}
	}
	if l.Runs[0].Transient || !l.Runs[1].Transient {
		t.Errorf("runs: %+v", l.Runs)
	}
}

func TestVerdictsBehindAPipe(t *testing.T) {
	sample := func(name string, lastLines int) string {
		output, err := os.ReadFile(filepath.Join("runner", "testdata", name+".txt"))
		if err != nil {
			t.Fatal(err)
		}
		lines := slices.Collect(strings.Lines(string(output)))
		return strings.Join(lines[max(0, len(lines)-lastLines):], "")
	}
	const noSource, built = "> Task :a:test NO-SOURCE\n", "\nBUILD SUCCESSFUL in 1s\n"
	for _, c := range []struct {
		command, output string
		want            Result
	}{
		{"go test -json ./... | tail -1", sample("go-json-fail", 1), Failed},
		{"go test -json ./... | tail -5", sample("go-json-pass", 5), Passed},
		{"mvn test | tail -1", "[ERROR] [Help 1] http://cwiki.apache.org/confluence/display/MAVEN/MojoFailureException\n", Failed},
		{"ctest 2>&1 | tail -3", sample("ctest-fail", 3), Failed},
		{"go test ./... -run X | tail -20", sample("go-empty", 20), Empty},
		{"go test ./... -run X | tail -2", sample("go-empty", 2), Unknown},
		{"cargo test x 2>&1 | tee log | tail -n 30", sample("cargo-empty", 30), Empty},
		{"./gradlew test", noSource + built, Empty},
		{"./gradlew test", noSource + "> Task :b:test\n" + built, Passed},
		{"bats test | cat", "1..0\n", Empty},
		{"npx playwright test | tail", "Error: No tests found\n", Empty},
		{"npx mocha | tail", `Error: No test files found: "test"`, Empty},
	} {
		if runs := logOf(sh(c.command, 0, c.output)).Runs; len(runs) != 1 || runs[0].Result != c.want {
			t.Errorf("%s: got %+v, want %s", c.command, runs, c.want)
		}
	}
}
