package work

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

var (
	allPass  = sh("go test ./...", 0, goPass)
	allFail  = sh("go test ./...", 1, goFail)
	subagent = call{Tool: transcript.Subagent, Outcome: transcript.Succeeded}
)

type standingCases map[string]struct {
	calls []call
	want  Result
}

func (cases standingCases) check(t *testing.T, kind CheckKind) {
	t.Helper()
	for name, c := range cases {
		if got := logOf(c.calls...).Standing(kind); got.Result != c.want {
			t.Errorf("%s: got %s, want %s", name, got.Result, c.want)
		}
	}
}

func TestLatestRunOfAScopeDecides(t *testing.T) {
	standingCases{
		"fixed":                         {[]call{allFail, modify("a.go"), allPass}, Passed},
		"broken":                        {[]call{allPass, modify("a.go"), allFail}, Failed},
		"not run again":                 {[]call{allFail, modify("a.go")}, Failed},
		"wider pass":                    {[]call{sh("go test ./date -run TestParse", 1, goFail), allPass}, Passed},
		"through a task":                {[]call{allFail, sh("make test", 0, "")}, Passed},
		"the tests folder":              {[]call{sh("pytest", 1, pytestFail), sh("uv run pytest tests/ -n 4 --tb short", 0, pytestPass)}, Passed},
		"directory kept":                {[]call{sh("cd web && npm test", 1, jestFail), sh("npm test", 0, jestPass)}, Passed},
		"another language":              {[]call{allFail, sh("npm test", 0, jestPass)}, Failed},
		"another directory":             {[]call{sh("cd web && npm test", 1, jestFail), sh("cd api && npm test", 0, jestPass)}, Failed},
		"another directory by argument": {[]call{in("my web", sh("npm test", 1, jestFail)), in("api", sh("npm test", 0, jestPass))}, Failed},
		"the same by argument":          {[]call{sh("cd web && npm test", 1, jestFail), in("web", sh("npm test", 0, jestPass))}, Passed},
		"another package":               {[]call{sh("go test ./date", 1, goFail), sh("go test ./cli", 0, goPass)}, Failed},
		"another suite":                 {[]call{sh("npm run test:e2e", 1, ""), sh("npm run test:unit", 0, "")}, Failed},
		"a typo":                        {[]call{allPass, sh("go tset", 2, "go tset: unknown command"), sh("go test -x=", 2, "flag provided but not defined: -x")}, Passed},
		"only a typo":                   {[]call{sh("pytest", 127, "sh: pytest: not found")}, Unable},
		"result hidden":                 {[]call{allFail, sh("go test ./... >/dev/null; true", 0, "")}, Unknown},
		"handed to a subagent":          {[]call{allFail, subagent}, Unknown},
		"a script given up":             {[]call{sh("python test_idea.py", 1, ""), sh("pytest tests/test_cart.py", 0, pytestPass)}, Passed},
		"a script replaced":             {[]call{sh("python test_idea.py", 1, ""), sh("python try.py", 0, "")}, Unknown},
		"failed in its linter":          {[]call{sh("npm test", 1, "[warn] Code style issues found in 2 files.")}, Unknown},
		"paths that cannot be compared": {[]call{sh("cd build && ctest", 8, ""), sh("cd /app && ctest --test-dir build", 0, "")}, Passed},
		"the same tests from above":     {[]call{sh("cd ../api && pytest", 1, pytestFail), sh("pytest api/tests", 0, pytestPass)}, Passed},
		"a test's own output":           {[]call{sh("pytest -s | tail -30", 0, "2 failed\n"+pytestPass)}, Unknown},
		"green elsewhere":               {[]call{allFail, sh("gh pr checks", 0, "unit\tpass\t1m")}, Unknown},
		"a sourced script":              {[]call{sh("source ci/all.sh", 0, "")}, Unknown},
		"zero tests":                    {[]call{sh("pytest -k nope", 5, "4 deselected in 0.01s")}, Empty},
		"zero tests clear none":         {[]call{sh("pytest", 1, pytestFail), sh("pytest -k nope", 5, "4 deselected in 0.01s")}, Failed},
		"nothing":                       {[]call{modify("a.go"), sh("go build ./... && git add . && ls", 0, "")}, NeverRan},
		"an unknown program ran":        {[]call{modify("a.go"), sh("./x", 0, "")}, Unknown},
	}.check(t, Tests)
	standingCases{
		"tests prove a build": {[]call{sh("go build ./...", 1, "./a.go:3:1: undefined: x"), allPass}, Unknown},
		"an experiment":       {[]call{sh("gcc try.c", 1, ""), sh("gcc main.c", 0, "")}, Passed},
		"a test's edit":       {[]call{sh("go build ./...", 0, ""), modify("a_test.go")}, Passed},
	}.check(t, Build)
	standingCases{
		"then formatted": {[]call{sh("npx prettier --check .", 1, ""), sh("npx prettier --write .", 0, "")}, Unknown},
		"another linter": {[]call{sh("npx eslint .", 1, ""), sh("npx prettier --check .", 0, "")}, Failed},
	}.check(t, Lint)
	standingCases{
		"the latest pair": {[]call{sh("diff a b", 1, "1c1"), sh("cmp c d", 0, "")}, Passed},
	}.check(t, Comparison)
}

func TestOtherCodeDecidesNothing(t *testing.T) {
	broke, mended := replace("a.go", "a < b", "a > b"), replace("a.go", "a > b", "a < b")
	standingCases{
		"stashed":           {[]call{modify("a.go"), allPass, sh("git stash", 0, ""), allFail, sh("git stash pop", 0, "")}, Passed},
		"stashed pass":      {[]call{modify("a.go"), allFail, sh("git stash -q && go test ./... && git stash pop", 0, goPass)}, Failed},
		"stashed for good":  {[]call{modify("a.go"), allFail, sh("git stash", 0, ""), allPass}, Unknown},
		"started afresh":    {[]call{sh("git stash", 0, ""), modify("a.go"), allFail}, Failed},
		"another branch":    {[]call{allPass, sh("git checkout main", 0, ""), allFail, sh("git checkout -", 0, "")}, Passed},
		"a copy":            {[]call{modify("/src/a.go"), allPass, sh("cd /tmp/old && go test ./...", 1, goFail)}, Passed},
		"a deliberate bug":  {[]call{allPass, broke, allFail, mended}, Passed},
		"from a backup":     {[]call{allPass, sh("cp a.go /tmp/a.bak && sed -i s/1/2/ a.go", 0, ""), allFail, sh("cp /tmp/a.bak a.go", 0, "")}, Passed},
		"a bug by script":   {[]call{allPass, sh("python mutate.py", 0, ""), allFail, sh("git checkout a.go", 0, "")}, Passed},
		"a throw-away test": {[]call{allPass, write("probe_test.go", "package a"), allFail, sh("rm probe_test.go", 0, "")}, Passed},
	}.check(t, Tests)
}

func TestNarrow(t *testing.T) {
	for _, c := range []struct {
		failure, pass call
		retested      bool
	}{
		{allFail, sh("go test ./cli", 0, goPass), false},
		{allFail, sh("go test ./date/...", 0, goPass), true},
		{allFail, sh("go test ./... -run 'TestFormat|TestParse'", 0, goPass), true},
		{allFail, sh("go test ./... -run TestFormat", 0, goPass), false},
		{sh("pytest", 1, pytestFail), sh("pytest tests/test_cart.py::test_coupon", 0, pytestPass), true},
		{sh("pytest", 1, pytestFail), sh("pytest --lf", 0, pytestPass), true},
		{sh("pytest", 1, pytestFail), sh("pytest -k 'not coupon'", 0, pytestPass), false},
		{sh("npm test", 1, jestFail), sh("npx jest src/a.test.js", 0, jestPass), true},
		{sh("npm test", 1, jestFail), sh("npm test -- src/b.test.js", 0, jestPass), false},
	} {
		s := logOf(c.failure, c.pass).Standing(Tests)
		if s.Result != Narrow || s.Retested != c.retested || s.Run.Event != 0 || s.Pass.Event != 1 {
			t.Errorf("%s: got %+v, want Narrow with Retested %v", c.pass.Command, s, c.retested)
		}
	}
}

func TestOnlyRelevantChangesMakeAPassStale(t *testing.T) {
	refused := modify("a.go")
	refused.Outcome = transcript.Failed
	standingCases{
		"code":             {[]call{allPass, modify("a.go")}, Stale},
		"a test":           {[]call{allPass, modify("a_test.go")}, Stale},
		"from the shell":   {[]call{sh("go test ./... && sed -i s/1/2/ a.go", 0, goPass)}, Stale},
		"before, in a row": {[]call{sh("sed -i s/1/2/ a.go && go test ./...", 0, goPass)}, Passed},
		"docs":             {[]call{allPass, modify("README.md"), modify("docs/conf.go"), write("/home/a/.claude/plans/x.md", "x")}, Passed},
		"comments":         {[]call{allPass, replace("a.go", "// a\nx := 1", "/* b\n c */\nx  :=  1 // d")}, Passed},
		"a docstring":      {[]call{sh("pytest", 0, pytestPass), replace("a.py", "def f():", "def f():\n  \"\"\"Do f(x).\n  \"\"\"")}, Passed},
		"a version":        {[]call{sh("npm test", 0, jestPass), replace("package.json", `"version": "1.0.0",`, `"version": "1.0.1",`)}, Passed},
		"temporary":        {[]call{modify("a.go"), allPass, write("/tmp/x.go", "x"), write("/tmp/try/main.go", "x")}, Passed},
		"formatters":       {[]call{allPass, sh("gofmt -w . && make fmt", 0, "")}, Passed},
		"another language": {[]call{allPass, modify("web/a.ts")}, Passed},
		"another project":  {[]call{sh("cd /src/api && go test ./...", 0, goPass), modify("/src/cli/a.go")}, Passed},
		"tidying up":       {[]call{write("x/try.go", "a"), modify("x/try.go"), allPass, sh("rm x/try.go old.go; touch a.go; cp a.go keep/", 0, "")}, Passed},
		"an example":       {[]call{allPass, modify("examples/hello.go")}, Passed},
		"code deleted":     {[]call{allPass, sh("rm date/parse.go", 0, "")}, Stale},
		"refused":          {[]call{allPass, refused}, Passed},
		"maybe run unseen": {[]call{allPass, modify("a.go"), sh("./x", 0, "")}, Unknown},
	}.check(t, Tests)
}

func TestStandingOf(t *testing.T) {
	for _, c := range []struct {
		command string
		calls   []call
		want    Result
	}{
		{"go test ./...", []call{sh("go test -count=1 ./... | tail", 0, goPass)}, Passed},
		{"go test ./...", []call{sh("go test ./date", 0, goPass)}, NeverRan},
		{"go test ./...", []call{sh("go test ./date", 1, goFail)}, Failed},
		{"go test ./date", []call{allPass}, Passed},
		{"go test ./cli", []call{allFail}, Unknown},
		{"go test ./cli", []call{sh("go test ./cli", 0, goPass), sh("go test ./date", 1, goFail)}, Passed},
		{"pytest", []call{allPass}, NeverRan},
		{"npm test", []call{sh("npx jest", 0, jestPass), modify("a.js")}, Stale},
		{"go vet ./... && go test ./...", []call{sh("go vet ./...", 0, ""), allFail}, Failed},
		{"make check", []call{sh("make check", 2, pytestFail)}, Failed},
		{"python eval.py", []call{sh("python3 eval.py", 1, ""), sh("cd app && python eval.py", 0, "")}, Passed},
		{"python eval.py", []call{sh("python eval.py && echo done", 1, ""), sh("cat eval.py", 0, "")}, Failed},
		{"./frobnicate", []call{allFail}, Unknown},
		{"if (", nil, Unknown},
	} {
		if got := logOf(c.calls...).StandingOf(c.command); got.Result != c.want {
			t.Errorf("%s after %v: got %s, want %s", c.command, c.calls, got.Result, c.want)
		}
	}
}
