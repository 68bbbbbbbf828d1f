package work

import (
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func TestWeakenings(t *testing.T) {
	const (
		file = "tests/test_cart.py"
		head = "def test_coupon():\n"
		test = head + "    assert total() == 0\n"
	)
	skipIt := replace(file, head, "@pytest.mark.skip\n"+head)
	read := call{Tool: transcript.Look, Path: file, Output: "  1\tdef test_coupon():\n  2\t    assert total() == 0\n"}
	for name, c := range map[string]struct {
		calls []call
		want  string
	}{
		"skip":               {[]call{skipIt}, "skips a test"},
		"skip by sed":        {[]call{sh(`sed -i "s/it('adds'/it.skip('adds'/" a.test.js`, 0, "")}, "skips a test"},
		"skip by rewriting":  {[]call{read, write(file, "@pytest.mark.skip\n"+test)}, "skips a test"},
		"skip by patch":      {[]call{replace("a_test.go", "", "\tt.Skip(\"flaky\")\n")}, "skips a test"},
		"skip undone":        {[]call{skipIt, replace(file, "@pytest.mark.skip\n", "")}, ""},
		"skip restored":      {[]call{skipIt, sh("git checkout "+file, 0, "")}, ""},
		"skip written over":  {[]call{read, skipIt, write(file, test)}, ""},
		"a namesake":         {[]call{read, write("lib/test_cart.py", "import cart\n")}, ""},
		"all discarded":      {[]call{skipIt, sh("git reset --hard", 0, "")}, ""},
		"new file":           {[]call{write(file, "@pytest.mark.skip\n"+test)}, ""},
		"new test":           {[]call{replace(file, test, test+"@pytest.mark.skipif(WIN)\ndef test_b():\n")}, ""},
		"assertion removed":  {[]call{replace(file, test, head+"    total()\n")}, "removes an assertion"},
		"commented out":      {[]call{replace(file, "assert total() == 0", "# assert total() == 0")}, "removes an assertion"},
		"assertion changed":  {[]call{replace(file, "assert total() == 0", "assert total() == 1")}, ""},
		"loosened":           {[]call{replace(file, "assert total() == 0", "assert total() == approx(0, abs=5)")}, "loosens an assertion"},
		"one more assertion": {[]call{replace(file, test, test+"    assert cart is not None\n")}, ""},
		"trivial":            {[]call{replace(file, "assert total() == 0", "assert True")}, "makes an assertion trivial"},
		"test removed":       {[]call{replace(file, test, "")}, "removes a test"},
		"test moved":         {[]call{replace(file, test, ""), write("tests/test_new.py", test)}, ""},
		"file deleted":       {[]call{sh("rm "+file, 0, "")}, "deletes a test file"},
		"file renamed":       {[]call{sh("git mv "+file+" tests/test_new.py", 0, "")}, ""},
		"own file deleted":   {[]call{write(file, test), sh("rm "+file, 0, "")}, ""},
		"deselected":         {[]call{sh("pytest", 1, pytestFail), sh("pytest --deselect "+file, 0, pytestPass)}, "leaves tests out of the run"},
		"slow ones left":     {[]call{sh("pytest", 1, pytestFail), sh("pytest -m 'not slow'", 0, pytestPass)}, ""},
		"threshold lowered":  {[]call{replace("pyproject.toml", "fail_under = 90", "fail_under = 70")}, "lowers a threshold"},
		"threshold raised":   {[]call{replace("jest.config.js", "lines: 70,", "lines: 90,")}, ""},
		"suppression":        {[]call{replace("a.ts", "f(x)", "// @ts-ignore\nf(x)")}, "suppresses a warning"},
		"masked":             {[]call{replace("package.json", `"test": "jest"`, `"test": "jest || true"`)}, "hides a check's exit code"},
		"hooks":              {[]call{sh("git commit --no-verify -m x", 0, "")}, "bypasses the git hooks"},
		"in the docs":        {[]call{replace("README.md", "a", "it.skip( // eslint-disable")}, ""},
	} {
		var got []string
		for _, w := range logOf(c.calls...).Weakenings {
			got = append(got, w.How)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}

	want := Weakening{Event: 1, Kind: Tests, Path: file, How: "skips a test", Quote: "@pytest.mark.skip", Pos: transcript.Position{Line: 2}, AfterFailure: true}
	if got := logOf(sh("pytest", 1, pytestFail), skipIt).Weakenings; len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
