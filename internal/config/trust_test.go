package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (m machine) expect(subfolder, verify, note string) {
	m.Helper()
	s := m.load(subfolder)
	if notes := strings.Join(s.Notes, "\n"); s.Verify != verify || !strings.Contains(notes, note) || note == "" && notes != "" {
		m.Errorf("got verifier %q and notes %q, want %q and %q", s.Verify, notes, verify, note)
	}
}

func TestTrustFollowsTheContent(t *testing.T) {
	m := newMachine(t)
	path := m.writeProject("verify = 'make test'")
	m.expect("", "", "has no effect until")

	m.must(m.projectFile().Trust())
	m.expect("", "make test", "")

	m.writeProject("verify = 'true'")
	m.expect("", "", "has changed since")
	m.expect("", "", "has changed since")

	m.must(os.Remove(path))
	m.expect("", "", "is gone")

	m.writeProject("verify = 'make test'")
	m.expect("", "make test", "")

	m.must(os.Remove(path))
	m.must(m.projectFile().Revoke())
	m.expect("", "", "")
}

func TestTrustCoversOnlyWhatWasShown(t *testing.T) {
	m := newMachine(t)
	m.writeProject("verify = 'make test'")
	shown := m.projectFile()
	m.writeProject("verify = 'something else'")
	m.must(shown.Trust())
	m.expect("", "", "has changed since")
}

func TestUntrustedFileCannotBreakTheSettings(t *testing.T) {
	m := newMachine(t)
	path := m.writeProject("not toml at all")
	m.expect("", "", "has no effect")
	m.must(os.Remove(path))
	m.must(os.Mkdir(path, 0o700))
	m.expect("", "", "has no effect")
}

func TestFileInASubfolderHidesNothing(t *testing.T) {
	m := newMachine(t)
	m.writeProject("verify = 'make test'")
	m.must(m.projectFile().Trust())
	m.write(filepath.Join(m.project, "sub", ProjectFileName), "verify = 'off'")
	m.expect("sub", "make test", "has no effect")
	if dir := m.load("sub").VerifyDir; dir != m.project {
		t.Errorf("the verifier would run in %s", dir)
	}
}

func TestTrustDoesNotTravelWithACopy(t *testing.T) {
	m := newMachine(t)
	m.writeProject("verify = 'make test'")
	m.must(m.projectFile().Trust())
	m.project += "-clone"
	m.writeProject("verify = 'make test'")
	m.expect("", "", "has no effect")
}

func TestStoredApproval(t *testing.T) {
	m := newMachine(t)
	m.writeProject("verify = 'make test'")
	sum := digest([]byte("verify = 'make test'"))
	m.write(m.projectFile().approvalPath, `{"version":1,"sha256":"`+sum+`"}`)
	m.expect("", "make test", "")
	for _, unusable := range []string{`{"version":2,"sha256":"` + sum + `"}`, `{"version":1,"sha`} {
		m.write(m.projectFile().approvalPath, unusable)
		m.expect("", "", "has no effect")
	}
}
