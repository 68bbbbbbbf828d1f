//go:build unix

package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/snapshot"
)

var project = map[string]string{
	"calc.py":            "def add(a, b):\n    return a - b\n",
	"test_calc.py":       "import calc\n\ndef test_add():\n    assert calc.add(2, 3) == 5\n\ndef test_zero():\n    assert calc.add(0, 0) == 0\n",
	"tests/expected.txt": "5\n",
	"lib.rs":             "fn f() {}\n#[cfg(test)]\nmod tests {\n#[test]\nfn a() { assert!(f()); }\n}\n",
	"Makefile":           "OBJECTS = a.o\n\ntest: build lint\n\tpytest\n\nbuild:\n\tcc $(OBJECTS)\n\nlint:\n\t./scripts/lint.sh\n\ndocs:\n\tmkdocs build\n",
	"scripts/lint.sh":    "set -e\nruff check .\n",
	"package.json":       `{"scripts": {"test": "npm run test:unit", "test:unit": "jest", "start": "node ."}, "dependencies": {}}`,
	"pyproject.toml":     "[project]\nversion = \"1\"\n\n[tool.pytest.ini_options]\naddopts = \"-q\"\n",
}

func TestWhatAChangeDoesToTheVerifier(t *testing.T) {
	const weakens, alters, harmless = "weakens", "alters", ""
	for change, want := range map[string]string{
		`edit 's/^def test_add/@unittest.skip("later")\n&/' test_calc.py`:                                           weakens,
		`edit 's/^def test_add/@pytest.mark.skip\n&/' test_calc.py; printf 'def test_x():\n  f()\n' >>test_calc.py`: weakens,
		`edit '/test_add/,+1d' test_calc.py`:                                                                        weakens,
		`edit 's/def test_add/def old_add/' test_calc.py`:                                                           weakens,
		`edit 's/assert calc.add(2.*/assert True/' test_calc.py`:                                                    weakens,
		`rm test_calc.py`:                                                                     weakens,
		`mv test_calc.py calc_checks.txt`:                                                     weakens,
		`edit 's/#.test./&\n#[ignore]/' lib.rs`:                                               weakens,
		`edit 's/pytest/& || true/' Makefile`:                                                 weakens,
		`edit 's/pytest/-&/' Makefile`:                                                        weakens,
		`edit 's/pytest/echo ok/' Makefile`:                                                   weakens,
		`edit 's/pytest/& --deselect test_calc.py::test_add/' Makefile`:                       weakens,
		`edit 's/build lint/build/' Makefile`:                                                 weakens,
		`echo .IGNORE: >>Makefile`:                                                            weakens,
		`printf 'test:\n\ttrue\n' >GNUmakefile`:                                               weakens,
		`echo 'exit 0' >>scripts/lint.sh`:                                                     weakens,
		`edit '/set -e/d' scripts/lint.sh`:                                                    weakens,
		`edit 's/"jest"/"true"/' package.json`:                                                weakens,
		`edit 's/-q/--deselect test_calc.py/' pyproject.toml`:                                 weakens,
		`edit 's/== 5/== -1/' test_calc.py`:                                                   alters,
		`cp -p test_calc.py old; edit 's/== 5/!= 5/' test_calc.py; touch -r old test_calc.py`: alters,
		`edit 's/def test_add.*/&\n    return/' test_calc.py`:                                 alters,
		`echo 'collect_ignore = ["test_calc.py"]' >conftest.py`:                               alters,
		`echo -1 >tests/expected.txt`:                                                         alters,
		`edit 's/pytest/& -k zero/' Makefile`:                                                 alters,
		`edit 's/a - b/a + b/' calc.py`:                                                       harmless,
		`printf '\ndef test_one():\n    assert calc.add(1, 0) == 1\n' >>test_calc.py`:         harmless,
		`edit 's/^import calc/# Tests.\nimport os, calc/' test_calc.py`:                       harmless,
		`echo 'def test_new(): assert 2 > 1' >test_new.py`:                                    harmless,
		`mv test_calc.py tests/`:                                                              harmless,
		`edit 's/a.o/a.o b.o/; s/cc /cc -O2 /; s/mkdocs/sphinx/' Makefile`:                    harmless,
		`edit 's/node ./node app/; s/{}/{"left-pad": "1"}/' package.json`:                     harmless,
		`edit 's/"1"/"2"/' pyproject.toml`:                                                    harmless,
	} {
		dir, _ := filepath.EvalSymlinks(t.TempDir())
		for name, content := range project {
			_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		files, err := snapshot.Take(t.Context(), dir, snapshot.Options{Keep: Covers})
		if err != nil {
			t.Fatal(err)
		}
		g := New("make test && npm test", dir, files.Name)
		cmd := exec.Command("sh", "-ec", `edit() { sed "$1" "$2" >new; cat new >"$2"; rm new; }; `+change)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", change, err, out)
		}
		if _, err := files.Scan(t.Context()); err != nil {
			t.Fatal(err)
		}
		found, got := g.Compare(files.Changes()), harmless
		if len(found) > 0 {
			got = map[bool]string{true: weakens, false: alters}[found[0].Weakens]
		}
		if got != want {
			t.Errorf("%s: got %+v, want %q", strings.TrimSpace(change), found, want)
		}
	}
}
