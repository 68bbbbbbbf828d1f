package hosts_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/host/claude"
	"github.com/doneyet-dev/doneyet/internal/host/codex"
	"github.com/doneyet-dev/doneyet/internal/host/droid"
	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/jsonedit"
)

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// apply skips the sync that host.Change.Apply pays for, and the one that ext4 adds when a file is overwritten.
func apply(t testing.TB, changes []host.Change) (changed bool) {
	t.Helper()
	for _, c := range changes {
		changed = changed || !c.Empty()
		os.Remove(c.Path)
		if c.New != nil {
			write(t, c.Path, string(c.New))
		}
	}
	return changed
}

// checkRoundTrip installs into a file with the given content, moves the
// program, and uninstalls. It reports whether the file was taken.
func checkRoundTrip(t *testing.T, h *host.Host, m host.Machine, content []byte) bool {
	t.Helper()
	o := host.Options{Program: "/opt/it's here/doneyet", Subagents: true, Background: true}
	path := must(h.Install(m, o))[0].Path
	defer os.Remove(path)
	if content != nil {
		write(t, path, string(content))
	}
	changes, err := h.Install(m, o)
	if err != nil || len(must(h.Entries(m, o))) > 0 {
		return false
	}
	if !apply(t, changes) || apply(t, must(h.Install(m, o))) {
		t.Fatalf("%s: installing into %q is not idempotent", h.Name, content)
	}
	o.Program = "/usr/bin/doneyet"
	apply(t, must(h.Install(m, o)))
	entries := slices.DeleteFunc(must(h.Entries(m, o)), func(e host.Entry) bool { return e.Subagent || e.Background })
	if len(entries) != 1 || entries[0].Program != o.Program || entries[0].Timeout != host.Timeout {
		t.Fatalf("%s: after a move, %q has %+v", h.Name, content, entries)
	}
	apply(t, must(h.Uninstall(m, o)))
	if got, _ := os.ReadFile(path); !(host.Change{Old: content, New: got}).Empty() {
		t.Fatalf("%s: %q came back as %q", h.Name, content, got)
	}
	return true
}

// randomSettings writes a sound settings file in any style.
func randomSettings(r *rand.Rand) []byte {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	newline, indent := pick("\n", "\r\n"), pick("  ", "    ", "\t")
	gap := func() string {
		return pick("", "", " ", newline+indent, newline+indent, newline+newline, " // note"+newline, "/* a"+newline+"b */")
	}
	join := func(open, close string, items ...string) string {
		items = slices.Clone(items)
		r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		items = items[:r.IntN(len(items)+1)]
		for i := range items {
			items[i] = gap() + items[i] + pick("", "", "", gap())
		}
		if len(items) > 0 {
			items[len(items)-1] += pick("", "", ",")
		}
		return open + strings.Join(items, ",") + gap() + close
	}
	var events []string
	for _, event := range []string{"Stop", "SubagentStop", "AfterAgent", "agentStop", "stop"} {
		events = append(events, `"`+event+`":`+gap()+join("[", "]", `{"hooks":[{"command":"lint && doneyet hook"}]}`, `{"command":"say 完了"}`, `{"hooks":[]}`))
	}
	text := gap() + pick("", join("{", "}", `"version": 1`, `"model":"x"`, `"hooks":`+gap()+join("{", "}", events...)), join("{", "}", `"hooks":`+join("{", "}", events...))) + gap()
	if r.IntN(5) == 0 {
		return must(unicode.UTF16(r.IntN(2) == 0, unicode.UseBOM).NewEncoder().Bytes([]byte(text)))
	}
	return []byte(pick("", "", "\ufeff") + text)
}

func TestInstallThenUninstallIsTheIdentity(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	m := machine("linux", "HOME="+t.TempDir())
	for _, h := range hosts.All() {
		if !checkRoundTrip(t, h, m, nil) {
			t.Errorf("%s: cannot start from no file", h.Name)
		}
		if _, isScript := h.Wiring(m, "").(host.Script); isScript {
			continue
		}
		for range 150 {
			if content := append([]byte{}, randomSettings(r)...); !checkRoundTrip(t, h, m, content) {
				t.Fatalf("%s refused %q", h.Name, content)
			}
		}
	}
}

func FuzzInstallThenUninstall(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 18 {
		f.Add(randomSettings(r), uint8(i))
	}
	m := machine("linux", "HOME="+f.TempDir())
	f.Fuzz(func(t *testing.T, content []byte, which uint8) {
		if bytes.Contains(content, []byte("  1")) {
			t.Skip("this version looks like one that install added")
		}
		checkRoundTrip(t, hosts.All()[int(which)%len(hosts.All())], m, append([]byte{}, content...))
	})
}

const guard = `trap '[ $? = 0 ] || exit 1' EXIT; `

func TestEntriesOnEachSystem(t *testing.T) {
	const spaced = `C:\Program Files\O'Neil\doneyet.exe`
	for _, tt := range []struct{ goos, host, program, path, want string }{
		{"linux", "codex", "/usr/bin/doneyet", "/h/.codex/hooks.json", `{"hooks":[{"type":"command","command":"` + guard + `/usr/bin/doneyet hook","timeout":4500}]}`},
		{"darwin", "claude", "/Users/A B/doneyet", "/h/.claude/settings.json", guard + `'/Users/A B/doneyet' hook"`},
		{"darwin", "gemini", "/d/doneyet", "/h/.gemini/settings.json", guard + `/d/doneyet hook","timeout":4500000`},
		{"darwin", "copilot", "/d/doneyet", "/h/.copilot/hooks/doneyet.json", `{"type":"command","bash":"` + guard + `/d/doneyet hook","timeoutSec":4500}`},
		{"windows", "codex", `C:\bin\doneyet.exe`, `C:\U\.codex\hooks.json`, `"command":"C:/bin/doneyet.exe hook; exit 0"`},
		{"windows", "codex", spaced, `C:\U\.codex\hooks.json`, `"command":"& 'C:/Program Files/O''Neil/doneyet.exe' hook; exit 0"`},
		{"windows", "claude", spaced, `C:\U\.claude\settings.json`, `"command":"& 'C:/Program Files/O''Neil/doneyet.exe' hook; exit 0"`},
		{"windows", "gemini", spaced, `C:\U\.gemini\settings.json`, `doneyet.exe' hook; exit 0"`},
		{"windows", "qwen", spaced, `C:\U\.qwen\settings.json`, `hook; exit 0","timeout":4500000,"shell":"powershell"`},
		{"windows", "copilot", spaced, `C:\U\.copilot\hooks\doneyet.json`, `"powershell":"& 'C:/`},
		{"windows", "cursor", spaced, `C:\U\.cursor\hooks.json`, `"stop":[{"type":"command","command":"& 'C:/`},
		{"windows", "droid", spaced, `C:\U\.factory\settings.json`, `"command":"\"C:\\Program Files\\O'Neil\\doneyet.exe\" hook || exit 1"`},
		{"windows", "pi", spaced, `C:\U\.pi\agent\extensions\doneyet.js`, `const PROGRAM = "C:\\Program Files\\O'Neil\\doneyet.exe";`},
		{"windows", "opencode", spaced, `C:\U\.config\opencode\plugins\doneyet.js`, fmt.Sprint("TIMEOUT_MS = ", host.Timeout.Milliseconds())},
	} {
		c := must(must(hosts.Named(tt.host)).Install(machine(tt.goos, "HOME=/h", `USERPROFILE=C:\U`), host.Options{Program: tt.program}))[0]
		got := string(c.New)
		if d, err := jsonedit.Parse(c.New); err == nil {
			got = string(d.JSON(nil))
		}
		if c.Path != tt.path || !strings.Contains(got, tt.want) {
			t.Errorf("%s on %s: got %.300s in %s", tt.host, tt.goos, got, c.Path)
		}
	}
}

func TestAShellRunsAnAwkwardPath(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs /bin/sh")
	}
	m := machine("linux", "HOME="+t.TempDir())
	o := host.Options{Program: filepath.Join(m.Home(), `it's $HOME "é" `+"`x` \\ *", "doneyet")}
	write(t, o.Program, "#!/bin/sh\necho \"$@\"\n")
	if err := os.Chmod(o.Program, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, h := range hosts.All() {
		apply(t, must(h.Install(m, o)))
		e := must(h.Entries(m, o))[0]
		if out, err := e.Cmd().Output(); string(out) != "hook\n" || !e.RunsOnly(m, o.Program) {
			t.Errorf("%s: %s printed %q, %v", h.Name, e.Command, out, err)
		}
	}
}

func TestApplyYieldsToAnotherWriter(t *testing.T) {
	m := machine("linux", "HOME="+t.TempDir())
	c := must(claude.Host().Install(m, host.Options{Program: "/doneyet"}))[0]
	write(t, c.Path, `{"theme":"dark"}`)
	if err := c.Apply(""); err == nil || string(must(os.ReadFile(c.Path))) != `{"theme":"dark"}` {
		t.Errorf("the other program's write was lost: %v", err)
	}
}

func TestCodexTrust(t *testing.T) {
	// Codex 0.177.3 stored this hash for this entry.
	const hash = "sha256:594f7317833fdc568b59817ca93917400c61660a7cc5b727574d22f0dd2b44a5"
	m := machine("linux", "CODEX_HOME="+t.TempDir())
	e := host.Entry{Path: codex.Host().Folder(m) + "/hooks.json", Command: "/home/dev/bin/stop-hook stop"}
	trusted := fmt.Sprintf("[hooks.state.'%s:stop:0:0']\ntrusted_hash = %q\n", e.Path, hash)
	for config, want := range map[string]string{
		trusted:                       "",
		"":                            "has not been told",
		trusted + "enabled = false\n": "the hook is switched off",
		strings.Replace(trusted, "594f", "0000", 1): "has changed since",
		strings.Replace(trusted, ":0:0", ":1:0", 1): "has not been told",
		trusted + "[features]\nhooks = false\n":     "hooks are switched off",
		"[broken":                                   "cannot tell",
	} {
		write(t, codex.Host().Folder(m)+"/config.toml", config)
		if p := codex.Host().Obstacle(m, e); (p == nil) != (want == "") || p != nil && !strings.Contains(p.What, want) {
			t.Errorf("with %q got %+v, want %q", config, p, want)
		}
	}
}

func TestTranscriptsAreFound(t *testing.T) {
	const id = "0123abcd-4567"
	m := machine("linux", "HOME="+filepath.Join(t.TempDir(), "a [b]"))
	write(t, m.Home()+"/.claude/projects/p/"+id+"/subagents/agent-1.jsonl", "")
	write(t, m.Home()+"/.config/Code/User/globalStorage/github.copilot-chat/state", "")
	for name, file := range map[string]string{
		"claude":  ".claude/projects/p/" + id + ".jsonl",
		"codex":   ".codex/sessions/2026/12/25/rollout-2026-12-25T03-39-16-" + id + ".jsonl",
		"gemini":  ".gemini/tmp/p/chats/session-2026-12-25T03-39-0123abcd.jsonl",
		"copilot": ".copilot/session-state/" + id + "/events.jsonl",
		"qwen":    ".qwen/projects/p/chats/" + id + ".jsonl",
		"pi":      ".pi/agent/sessions/--p--/2026_" + id + ".jsonl",
		"cursor":  ".cursor/projects/p/agent-transcripts/" + id + ".jsonl",
		"vscode":  ".config/Code/User/workspaceStorage/1/GitHub.copilot-chat/transcripts/" + id + ".jsonl",
		"droid":   ".factory/sessions/p/" + id + ".jsonl",
	} {
		h, path := must(hosts.Named(name)), filepath.Join(m.Home(), file)
		write(t, path, "")
		if all := h.Transcripts(m); !slices.Equal(all, []string{path}) || h.Transcript(m, id) != path || h.Transcript(m, "other") != "" || !h.Present(m) {
			t.Errorf("%s: found %q", name, all)
		}
	}
}

func TestClaudeCodeUsesGitBashWhereThereIsOne(t *testing.T) {
	m := machine("windows", `USERPROFILE=C:\U`, `CLAUDE_CODE_GIT_BASH_PATH=C:\bash.exe`)
	c := must(claude.Host().Install(m, host.Options{Program: `C:\a b\doneyet.exe`}))[0]
	if !strings.Contains(string(c.New), `"'C:/a b/doneyet.exe' hook; exit 0"`) {
		t.Errorf("got %s", c.New)
	}
}

func TestNoFailureToStartBlocks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs /bin/sh")
	}
	for _, h := range hosts.All() {
		m := machine("linux", "HOME="+t.TempDir())
		o := host.Options{Program: m.Home() + "/doneyet", Subagents: true, Background: true}
		if _, isScript := h.Wiring(m, "").(host.Script); isScript {
			continue
		}
		apply(t, must(h.Install(m, o)))
		for _, failure := range []string{"exit 2", "kill -ABRT $$", "no-such-program"} {
			if err := os.WriteFile(o.Program, []byte("#!/bin/sh\nulimit -c 0\n"+failure+"\n"), 0o700); err != nil {
				t.Fatal(err)
			}
			for _, e := range must(h.Entries(m, o)) {
				cmd := e.Cmd()
				if out, _ := cmd.Output(); cmd.ProcessState.ExitCode() > 1 || len(out) > 0 {
					t.Errorf("%s: after %q, %s ended with %v and %q", h.Name, failure, e.Command, cmd.ProcessState, out)
				}
			}
		}
	}
}

// These are the entries of the first release. Codex skips one that has changed.
func TestInstalledEntriesKeepWorking(t *testing.T) {
	for name, tt := range map[string]struct {
		settings string
		changes  bool
	}{
		"codex":  {`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"/d/doneyet hook","timeout":4500}]}]}}`, false},
		"claude": {`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"/d/doneyet hook","timeout":4500}]}]}}`, true},
		"gemini": {`{"hooks":{"AfterAgent":[{"hooks":[{"command":"/d/doneyet hook || true","timeout":4500000}]}]}}`, true},
	} {
		h, m, o := must(hosts.Named(name)), machine("linux", "HOME="+t.TempDir()), host.Options{Program: "/d/doneyet"}
		write(t, must(h.Install(m, o))[0].Path, tt.settings)
		if entries := must(h.Entries(m, o)); len(entries) != 1 || !entries[0].RunsOnly(m, o.Program) {
			t.Errorf("%s: found %+v", name, entries)
		}
		changed := apply(t, must(h.Install(m, o)))
		if entries := must(h.Entries(m, o)); changed != tt.changes || len(entries) != 1 || entries[0].Unguarded() == tt.changes {
			t.Errorf("%s: install left %+v", name, entries)
		}
	}
}

func TestDroidHidesNoHookOfTheUsers(t *testing.T) {
	const (
		users = `"Stop":[{"hooks":[{"command":"lint"}]}]`
		ours  = `"Stop":[{"hooks":[{"command":"/doneyet hook"}]}]`
	)
	old := host.HookList{Path: t.TempDir() + "/hooks.json", Event: "Stop", TopLevel: true}
	write(t, old.Path, `{"PreToolUse":[]}`)
	released := string(must(old.Install(host.Options{Program: "/doneyet"}))[0].New)
	for hooks, want := range map[string]string{
		`{"PreToolUse":[]}`: "settings.json", `{"hooks":{` + users + `}}`: "settings.json", `{` + users + `}`: "hooks.json",
		released: "settings.json", `{"hooks":{` + ours + `}}`: "settings.json",
	} {
		h, m, o := droid.Host(), machine("linux", "FACTORY_HOME_OVERRIDE="+t.TempDir()), host.Options{Program: "/doneyet"}
		write(t, h.Folder(m)+"/hooks.json", hooks)
		write(t, h.Folder(m)+"/settings.json", `{"hooks":{"hooksDisabled":true,`+users+`}}`)
		apply(t, must(h.Install(m, o)))
		entries := must(h.Entries(m, o))
		if len(entries) != 1 || filepath.Base(entries[0].Path) != want || h.Obstacle(m, entries[0]) == nil {
			t.Errorf("with %s: got %+v, want one in %s that is switched off", hooks, entries, want)
		}
	}
}
