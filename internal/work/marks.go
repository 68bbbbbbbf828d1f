package work

import (
	"path"
	"strconv"
	"strings"
)

// A mark is a kind of line whose coming or going makes a check easier to pass.
type mark int

const (
	testCase mark = iota
	assertion
	skip
	trivial
	loose
	suppression
	mask
	exclusion
	threshold
	deletion
	marks
)

func (m mark) how() string {
	return [marks]string{
		testCase:    "removes a test",
		assertion:   "removes an assertion",
		skip:        "skips a test",
		trivial:     "makes an assertion trivial",
		loose:       "loosens an assertion",
		suppression: "suppresses a warning",
		mask:        "hides a check's exit code",
		exclusion:   "leaves a part out of the run",
		threshold:   "lowers a threshold",
		deletion:    "deletes a test file",
	}[m]
}

func (m mark) mayFollowCode() bool {
	return m == testCase || m == assertion || m == loose || m == deletion || m == suppression
}

// kind says which check the line that bears a mark weakens.
func (m mark) kind(line string) CheckKind {
	switch {
	case m != suppression && m != mask:
		return Tests
	case contains(line, "@ts-", "type: ignore", "pyright:", "tsc", "mypy", "typecheck"):
		return Types
	case m == suppression || contains(line, "lint", "ruff", "flake8", "clippy"):
		return Lint
	}
	return Tests
}

// A fileRole is a set of the parts that a file plays in checking.
type fileRole uint8

const (
	sourceFile fileRole = 1 << iota
	testCode
	// setupFile says how checks are run: a manifest, script, workflow or tool's settings.
	setupFile

	testFile = sourceFile | testCode
)

func roleOf(p string, test bool) fileRole {
	name := baseName(p)
	switch {
	case test:
		return testFile
	case oneOf(path.Ext(name), ".json", ".toml", ".yml", ".yaml", ".ini", ".cfg", ".sh", ".mk"), strings.Contains(name, ".config."),
		oneOf(name, "Makefile", "justfile", "Justfile", ".coveragerc", ".nycrc"):
		return setupFile
	case isSource(name):
		return sourceFile
	}
	return 0
}

// marked is the marks in a piece of text.
type marked struct {
	count [marks]int
	// bar is the sum of the thresholds.
	bar float64
}

func tallyMarks(text string, role fileRole) marked {
	var t marked
	if role&(testCode|setupFile) == 0 && !maySuppress(text) {
		return t
	}
	for line := range strings.Lines(text) {
		t.add(strings.TrimSpace(line), role)
	}
	return t
}

func (t *marked) add(line string, role fileRole) {
	note := func(m mark, is bool) {
		if is {
			t.count[m]++
		}
	}
	note(suppression, role&sourceFile != 0 && maySuppress(line))
	switch {
	case line == "" || hasPrefix(line, "//", "# ", "/*", "* ") || line[0] == '#' && !strings.HasPrefix(line, "#["):
	case role&testCode != 0:
		note(testCase, hasPrefix(line, "def test", "async def test", "func Test", "it(", "test(", "it.", "test.skip(", "test.only(", "test.each",
			"xit(", "xtest(", "it '", `it "`, "xit ", "#[test]", "#[tokio::test", "@Test", "[Fact", "[Test", "TEST(", "TEST_F(", "public function test"))
		note(skip, isSkip(line))
		if contains(line, "assert", "Assert", "ASSERT_", "EXPECT_", "expect(", "require.", "t.Error", "t.Fatal", ".should") && !hasPrefix(line, "import", "from ", "const ", `"`, "use ") {
			empty := isTrivial(line)
			note(trivial, empty)
			note(assertion, !empty)
			note(loose, !empty && isLoose(line))
		}
	case role&setupFile != 0:
		checks := contains(line, "test", "lint", "tsc", "mypy", "ruff", "jest", "flake8", "clippy", "rspec")
		note(mask, checks && contains(line, "|| true", "|| exit 0", "; exit 0", "--exit-zero") && !contains(line, "rm ", "kill", "grep ", "docker ", "$(") ||
			line == "continue-on-error: true" || line == "allow_failure: true")
		note(exclusion, contains(line, "--deselect", "testPathIgnorePatterns", "--ignore=test", `-k "not `, "-k 'not ", "--passWithNoTests"))
		if bar, ok := thresholdIn(line); ok {
			t.count[threshold]++
			t.bar += bar
		}
	}
}

func maySuppress(text string) bool {
	return contains(text, "eslint-disable", "@ts-ignore", "@ts-nocheck", "@ts-expect-error", "# noqa", "type: ignore", "nolint",
		"pylint: disable", "#[allow(", "#![allow(", "@SuppressWarnings", "rubocop:disable", "biome-ignore", "pyright: ignore")
}

func isSkip(line string) bool {
	return hasPrefix(line, "it.skip", "test.skip", "describe.skip", "it.todo", "test.todo", "test.fixme", "it.only", "test.only", "describe.only",
		"xit(", "xit ", "xtest(", "xdescribe", "this.skip(", "@pytest.mark.skip", "@pytest.mark.xfail", "pytest.skip(", "pytest.xfail(",
		"pytestmark = pytest.mark.skip", "@unittest.skip", "@unittest.expectedFailure", "@skip", "self.skipTest(", "t.Skip", "#[ignore", "@Disabled",
		"@Ignore", "[Ignore", "[Fact(Skip", "GTEST_SKIP", "$this->markTestSkipped", "skip '", `skip "`, "//go:build ignore") ||
		strings.Contains(line, "skip: true")
}

func isConditionalSkip(line string) bool {
	return contains(strings.ToLower(line), "skipif", "skipunless", "disabledif", "disabledon")
}

// isTrivial reports whether an assertion cannot fail.
func isTrivial(line string) bool {
	line, _, _ = strings.Cut(line, " #")
	line, _, _ = strings.Cut(line, " //")
	line = strings.ToLower(strings.TrimRight(line, "; "))
	return hasSuffix(line, "assert true", "assert 1", "assert 1 == 1", " or true", "asserttrue(true)", "assert(true)", "assert!(true)",
		"assert.ok(true)", "expect(true).tobe(true)", "expect(true).tobetruthy()", "expect(1).tobe(1)", "assert.true(true)", "assert.istrue(true)", "assert_true(true)", "expect(true).to be true", "assert.true(t, true)", "|| true)")
}

// isLoose reports whether an assertion accepts a whole range of values. A bare
// approx does not count: it is how floating-point numbers should be compared.
func isLoose(line string) bool {
	return strings.Contains(line, "approx(") && contains(line, "abs=", "rel=") && !contains(line, "e-", "=0.00") ||
		contains(line, ".toBeDefined()", ".toBeTruthy()", "expect.anything()", " is not None", "assertIsNotNone(", "assertNotNull(", ".NotNil(")
}

// thresholdIn reads the least coverage that a line of settings demands.
func thresholdIn(line string) (float64, bool) {
	for _, key := range [...]string{"fail_under", "fail-under", "minimum_coverage", "threshold", "lines", "branches", "statements", "functions"} {
		before, rest, ok := strings.Cut(line, key)
		if !ok || !strings.HasPrefix(key, "fail") && key != "minimum_coverage" && strings.Trim(before, `"'{ `) != "" && !strings.Contains(line, "overage") ||
			key == "threshold" && !strings.Contains(line, "overage") {
			continue
		}
		rest = strings.TrimLeft(rest, `"':= `)
		if bar, err := strconv.ParseFloat(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789."))], 64); err == nil && bar <= 100 {
			return bar, true
		}
	}
	return 0, false
}

// firstChanged returns the first line of text that bears a mark and is not in other.
func firstChanged(text, other string, role fileRole, m mark) string {
	first, budget := "", maxParts
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		var t marked
		if t.add(line, role); t.count[m] == 0 {
			continue
		}
		if budget--; budget < 0 || !strings.Contains(other, line) {
			return line
		}
		if first == "" {
			first = line
		}
	}
	return first
}
