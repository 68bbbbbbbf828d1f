package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

// A machine is a throw-away home and project.
type machine struct {
	*testing.T
	env     map[string]string
	project string
}

func newMachine(t *testing.T) machine {
	root := canonical(t.TempDir())
	m := machine{t, map[string]string{"HOME": root, "USERPROFILE": root}, filepath.Join(root, "project")}
	m.write(filepath.Join(m.project, ".git", "HEAD"), "")
	return m
}

func (m machine) getenv(name string) string { return m.env[name] }

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) write(path, content string) string {
	m.must(os.MkdirAll(filepath.Dir(path), 0o700))
	m.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (m machine) writeUser(content string) string {
	path, err := UserFile(m.getenv)
	m.must(err)
	return m.write(path, content)
}

func (m machine) writeProject(content string) string {
	return m.write(filepath.Join(m.project, ProjectFileName), content)
}

func (m machine) projectFile() ProjectFile {
	p, ok := FindProjectFile(m.getenv, m.project)
	if !ok {
		m.Fatal("no project file")
	}
	return p
}

func (m machine) load(subfolder string) Settings {
	m.Helper()
	s, err := Load(m.getenv, filepath.Join(m.project, subfolder))
	m.must(err)
	return s
}

func TestLayers(t *testing.T) {
	m := newMachine(t)
	user := m.writeUser("policy = 'mission'\nmax_nudges = 4\nmode = 'observe'\nverify = 'make'\n")
	project := m.writeProject("\nmax_nudges = 5\nmode = 'observe'\nverify = false\n")
	m.must(m.projectFile().Trust())
	m.env["DONEYET_MODE"] = "nudge"

	want := Defaults()
	want.Policy, want.MaxNudges, want.VerifyDir = "mission", 5, m.project
	want.Origins = map[string]string{"policy": user + ":1", "max_nudges": project + ":2", "mode": "DONEYET_MODE", "verify": project + ":4"}
	if diff := cmp.Diff(want, m.load("")); diff != "" {
		t.Error(diff)
	}
}

func TestVariantsReadAlike(t *testing.T) {
	const clean = "policy = \"mission\"\nverify = \"make tést\"\nverify_timeout = \"90s\"\nsubagents = true\nskip_checks = [\"claims\", \"todos\"]\n"
	utf16 := func(order unicode.Endianness) string {
		s, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		return s
	}
	for name, content := range map[string]string{
		"clean":    clean,
		"BOM":      "\ufeff" + clean,
		"CRLF":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
		"loose":    "# mine\n\n Policy='MISSION' \n\"VERIFY\" = 'make tést'\nVerify-Timeout = 90\nsubagents = 'Yes'\nskip_checks = 'Claims, todos'",
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.writeUser(content)
			s := m.load("")
			if s.Policy != "mission" || s.Verify != "make tést" || s.VerifyTimeout != 90*time.Second || !s.Subagents || !cmp.Equal(s.SkipChecks, []string{"claims", "todos"}) {
				t.Errorf("read %+v", s)
			}
		})
	}
}

func TestRulesAndToolRoles(t *testing.T) {
	m := newMachine(t)
	path := m.writeUser("workspace = false\n[[Rule]]\nname = 'a'\npaths = '*.py'\nRun = 'ruff check'\n[tool-roles]\nrunSuite = 'Check'\n")
	s, err := Load(m.getenv, m.project)
	want := []Entry{{"rule.a.paths", "*.py", path + ":2"}, {"rule.a.run", "ruff check", path + ":2"}, {"tool_roles.runSuite", "check", path + ":7"}}
	if got := s.tableEntries(); err != nil || !slices.Equal(got, want) || s.Workspace || s.Rules[0].Dir != ProjectRoot(m.project) {
		t.Errorf("got %v and %v in %+v", got, err, s)
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	const rule = "[[rule]]\nname = 'a'\nrun = 'true'\n"
	for line, want := range map[string]string{
		"mdoe = 'observe'":                 `:3: unknown setting "mdoe": did you mean "mode"?`,
		"colour = 1":                       `:3: unknown setting "colour": want one of policy, mode,`,
		"mode = 'watch'":                   `:3: mode: want nudge or observe, not "watch"`,
		"policy = 'strict'":                `:3: policy: unknown policy "strict"`,
		"max_nudges = 0":                   `:3: max_nudges: want a whole number from 1 to 100`,
		"verify_timeout = 'soon'":          `:3: verify_timeout: want a time`,
		"verify_timeout = '9h'":            `:3: verify_timeout: want a time`,
		"verify = ['go', 'test']":          `:3: verify: want a single value`,
		"verify = true":                    `:3: verify: want text in quotes`,
		"subagents = 'maybe'":              `:3: subagents: want true or false`,
		"skip_checks = ['claim']":          `:3: skip_checks: unknown check "claim": did you mean "claims"?`,
		"[doneyet]\nmode = 1":              `:3: unknown table "doneyet"`,
		"ask = 'all'":                      `:3: ask: want likely or open`,
		"[rule]\nname = 'a'":               `:3: write each rule under [[rule]]`,
		"[[rules]]\nname = 'a'":            `:3: unknown table "rules"`,
		"[[rule]]\nrun = 'true'":           `:3: rule: it needs a name`,
		"[[rule]]\nname = 'a'":             `:3: rule: "a" needs a command`,
		"[[rule]]\nname = 'a'\npath = 'b'": `:5: rule: unknown key "path": did you mean "paths"?`,
		"[[rule]]\nrun = ['a']":            `:4: rule: run: want text`,
		"[[rule]]\npaths = ['a/[']":        `:4: rule: paths: want patterns`,
		"[[rule]]\npaths = ['../a']":       `:4: rule: paths: want patterns`,
		rule + rule:                        `:7: there is already a rule named "a"`,
		"[tool_roles]\nx = 'write'":        `:4: tool_roles: x: want "read"`,
		"MAX_PER_GAP = 3":                  `:3: max_per_gap is set twice`,
		"max_per_gap = 3":                  `:3: cannot read "max_per_gap = 3": keep one`,
		"mode = observe":                   `:3: cannot read "mode = observe": write key = "value"`,
		"mode\u00a0= 'observe'":            `:3: cannot read "mode\u00a0= 'observe'"`,
		`verify = "bin\check"`:             `:3: cannot read "verify = \"bin\\check\"": put text with backslashes in 'single quotes'`,
	} {
		m := newMachine(t)
		path := m.writeUser("# mine\nmax_per_gap = 2\n" + line + "\n")
		if _, err := Load(m.getenv, m.project); err == nil || !strings.HasPrefix(err.Error(), path+want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestLargeFileIsRefused(t *testing.T) {
	m := newMachine(t)
	m.writeUser(strings.Repeat("#", maxFileBytes+1))
	if _, err := Load(m.getenv, m.project); err == nil || !strings.Contains(err.Error(), "larger than 64 KiB") {
		t.Errorf("got %v", err)
	}
}

func TestNoHome(t *testing.T) {
	m := newMachine(t)
	m.env = map[string]string{"DONEYET_POLICY": "evidence"}
	m.writeProject("mode = 'observe'")
	if s := m.load(""); s.Policy != "evidence" || s.Mode != "nudge" {
		t.Errorf("read %+v", s)
	}
	if err := m.projectFile().Trust(); err == nil {
		t.Error("trusted with nowhere to record it")
	}
}

func TestPlatformFolders(t *testing.T) {
	root := t.TempDir()
	in := func(name string) string { return filepath.Join(root, name) }
	for _, c := range []struct {
		goos          string
		env           map[string]string
		config, state string
	}{
		{"linux", map[string]string{"HOME": root, "XDG_STATE_HOME": "relative"}, ".config/doneyet", ".local/state/doneyet"},
		{"darwin", map[string]string{"HOME": root}, "Library/Application Support/doneyet", "Library/Application Support/doneyet/state"},
		{"darwin", map[string]string{"XDG_CONFIG_HOME": in("c"), "XDG_STATE_HOME": in("s")}, "c/doneyet", "s/doneyet"},
		{"windows", map[string]string{"APPDATA": in("r"), "LOCALAPPDATA": in("l")}, "r/doneyet", "l/doneyet"},
		{"windows", map[string]string{"USERPROFILE": root}, "AppData/Roaming/doneyet", "AppData/Local/doneyet"},
	} {
		getenv := func(name string) string { return c.env[name] }
		config, _ := userFile(c.goos, getenv)
		state, _ := stateDir(c.goos, getenv)
		if config != in(c.config+"/config.toml") || state != in(c.state) {
			t.Errorf("%s %v: got %s and %s", c.goos, c.env, config, state)
		}
	}
}

func FuzzApplyFile(f *testing.F) {
	for _, seed := range []string{"policy = 'auto'", "[a.b]\nc = 1", "[[a]]", "a.b = [{c = 1}]", "\xff\xfem\x00", "skip_checks = [[]]", `"" = 1`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		s := Defaults()
		if err := s.applyFile("file", content, "."); err != nil && !strings.HasPrefix(err.Error(), "file:") {
			t.Errorf("the error names no file: %v", err)
		}
		if s.MaxNudges < 1 || s.VerifyTimeout <= 0 {
			t.Errorf("out of range: %+v", s)
		}
	})
}
