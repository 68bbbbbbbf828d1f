package host

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func TestCommandsAreRecognised(t *testing.T) {
	for command, want := range map[string]string{
		"doneyet hook":                               "/new/doneyet hook",
		`"/a b/doneyet-1.2" hook || true`:            "/new/doneyet hook",
		`A='b c' /x/doneyet hook --verify "a && b"`:  `A='b c' /new/doneyet hook --verify "a && b"`,
		"/self/dy hook":                              "/new/doneyet hook",
		"doneyet check":                              "",
		"doneyetd hook":                              "",
		"/doneyet/lint hook":                         "",
		"doneyet-wrapper.sh hook":                    "",
		"lint && doneyet hook":                       "",
		"doneyet hook; say done":                     "",
		"echo doneyet hook":                          "",
		"'doneyet hook":                              "",
		"/x/doneyet hook --policy mission | tee log": "",
	} {
		got := ""
		if c, ok := POSIX.parse(command, "/self/dy"); ok {
			c.program = "/new/doneyet"
			got = c.bare(POSIX)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
	for _, sh := range []Shell{POSIX, GitBash, PowerShell, CmdExe} {
		for _, program := range []string{`C:\a b\doneyet.exe`, `C:\O'Neil (x86)\a&b\doneyet.exe`, `C:\O’Neil\doneyet.exe`} {
			command := hookCommand{program: program}.text(sh)
			if c, ok := sh.parse(command, ""); !ok || c.text(sh) != command {
				t.Errorf("shell %d: %s was read as %+v", sh, command, c)
			}
		}
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte(" "), len(p))), nil }

// The limit is a small one, since under the race detector the decoder's cost is quadratic.
func TestAnEndlessPayloadIsCutOff(t *testing.T) {
	if _, err := readPayload(spaces{}, 1<<20); err == nil || !strings.Contains(err.Error(), "larger than 1 MB") {
		t.Errorf("got %v", err)
	}
}

func FuzzParseLosesNoWord(f *testing.F) {
	f.Add("-p,do it,--tools,a,b,--verbose,true,--model=x,--,-c")
	f.Add("-,--=,- ,--tools")
	f.Fuzz(func(t *testing.T, s string) {
		argv := strings.Split(s, ",")
		if got := parse(argv, "-p --verbose", "--tools").words(); !slices.Equal(got, argv) {
			t.Errorf("%q came back as %q", argv, got)
		}
	})
}
