//go:build unix

package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/file"
)

// A hookHome runs the hook as hosts do: as a process, with nothing but a home.
type hookHome struct {
	t               *testing.T
	dir, transcript string
}

func newHookHome(t *testing.T) *hookHome {
	t.Parallel()
	transcript, err := filepath.Abs("../host/codex/testdata/edit_failing_test.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return &hookHome{t, t.TempDir(), transcript}
}

func (h *hookHome) command(session string, env ...string) *exec.Cmd {
	cmd := exec.Command("doneyet", "hook")
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + h.dir, "XDG_STATE_HOME=" + h.dir}, env...)
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"Stop","turn_id":"1","session_id":%q,"cwd":%q,"transcript_path":%q}`, session, h.dir, h.transcript))
	return cmd
}

// patient buys a long deadline, so that a busy machine does not change a verdict.
const patient = "DONEYET_VERIFY=false"

func (h *hookHome) answer(cmd *exec.Cmd) host.Reply {
	h.t.Helper()
	stdout, err := cmd.Output()
	if err != nil {
		h.t.Errorf("the hook did not exit with 0: %v", err)
	}
	return host.DecodeReply(string(stdout))
}

func (h *hookHome) log() []store.Record {
	records, err := file.New(filepath.Join(h.dir, "doneyet")).List(h.t.Context(), store.Query{})
	if err != nil {
		h.t.Fatal(err)
	}
	return records
}

func TestFiftyHooksAtOnce(t *testing.T) {
	h := newHookHome(t)
	const sessions = 10
	replies := make([]host.Reply, 50)
	var all sync.WaitGroup
	for i := range replies {
		all.Go(func() { replies[i] = h.answer(h.command(fmt.Sprint(i%sessions), patient)) })
	}
	all.Wait()
	nudges := make([]int, sessions)
	for i, reply := range replies {
		if reply.Nudge != "" {
			nudges[i%sessions]++
		}
	}
	// On a busy machine a hook may run out of time, and then its session goes without.
	decisions, overdue := make([]int, sessions), make([]bool, sessions)
	for _, r := range h.log() {
		if r.Failure == "" {
			i, _ := strconv.Atoi(r.Session.ID)
			decisions[i]++
		}
	}
	for i, reply := range replies {
		overdue[i%sessions] = overdue[i%sessions] || strings.Contains(reply.Note, " within ")
	}
	for i := range sessions {
		if nudges[i] > decisions[i] || decisions[i] > 1 || nudges[i] == 0 && !overdue[i] {
			t.Errorf("session %d: %d nudges in %d decisions", i, nudges[i], decisions[i])
		}
	}
}

func TestHookKilledAtAnyMoment(t *testing.T) {
	h := newHookHome(t)
	began := time.Now()
	h.answer(h.command("first", patient))
	lifetime, first := time.Since(began), h.log()[0].ID
	const kills = 20
	nudges := 0
	for i := range kills {
		var stdout strings.Builder
		cmd := h.command("killed", patient)
		cmd.Stdout = &stdout
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(lifetime * time.Duration(i) / kills)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		nudges += strings.Count(stdout.String(), `"block"`)
	}
	if reply, log := h.answer(h.command("next", patient)), h.log(); nudges > 1 || reply.Nudge == "" || log[len(log)-1].ID != first {
		t.Errorf("%d nudges for one stop, then %+v", nudges, reply)
	}
}

func TestHookOnAFullDisk(t *testing.T) {
	h := newHookHome(t)
	h.answer(h.command("first", patient))
	cmd := h.command("second")
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", "ulimit -f 0; exec doneyet hook"}
	if reply := h.answer(cmd); reply.Nudge != "" || !strings.Contains(reply.Note, "could not judge") || len(h.log()) != 1 {
		t.Errorf("got %+v and %d decisions", reply, len(h.log()))
	}
}

func TestHookOnAReadOnlyDisk(t *testing.T) {
	h := newHookHome(t)
	// Root may write anywhere, so the hook runs as nobody, from copies that anybody can read.
	var credential *syscall.Credential
	if os.Getuid() == 0 {
		credential = &syscall.Credential{Uid: 65534, Gid: 65534}
	}
	program := h.copyIn(h.command("").Path)
	h.transcript = h.copyIn(h.transcript)
	h.answer(h.command("first", patient))
	h.setModes(0o555)
	defer h.setModes(0o755)

	for _, session := range []string{"first", "second"} {
		cmd := h.command(session)
		cmd.Path, cmd.Dir, cmd.SysProcAttr = program, h.dir, &syscall.SysProcAttr{Credential: credential}
		if reply := h.answer(cmd); reply.Nudge != "" || !strings.Contains(reply.Note, "permission denied") || len(h.log()) != 1 {
			t.Errorf("got %+v and %d decisions", reply, len(h.log()))
		}
	}
}

func (h *hookHome) copyIn(path string) string {
	copied := filepath.Join(h.dir, filepath.Base(path)+".copy")
	content, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(copied, content, 0o700)
	}
	if err != nil {
		h.t.Fatal(err)
	}
	return copied
}

// setModes covers the folder that the testing package puts around the home too.
func (h *hookHome) setModes(mode fs.FileMode) {
	err := filepath.WalkDir(filepath.Dir(h.dir), func(path string, _ fs.DirEntry, err error) error {
		return cmp.Or(err, os.Chmod(path, mode))
	})
	if err != nil {
		h.t.Fatal(err)
	}
}

func TestHookWithNobodyReading(t *testing.T) {
	h := newHookHome(t)
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	r.Close()
	defer w.Close()
	cmd := h.command("s")
	cmd.Stdout, cmd.Stderr = w, w
	if err := cmd.Run(); err != nil {
		t.Errorf("the hook did not exit with 0: %v", err)
	}
}

func TestHookOutlivesAModelsBrokenPipe(t *testing.T) {
	h := newHookHome(t)
	reply := h.answer(h.command("s", "DONEYET_POLICY=evidence", "DONEYET_MODEL=exec:kill -PIPE $PPID"))
	if log := h.log(); reply.Nudge == "" || log[0].Verdict.Model == nil {
		t.Errorf("got %+v, and logged %+v", reply, log)
	}
}

func TestHookWithAPipeForATranscript(t *testing.T) {
	h := newHookHome(t)
	content, err := os.ReadFile(h.transcript)
	if err != nil {
		t.Fatal(err)
	}
	h.transcript = filepath.Join(h.dir, "pipe")
	if err := syscall.Mkfifo(h.transcript, 0o600); err != nil {
		t.Fatal(err)
	}
	if reply := h.answer(h.command("nobody writes")); reply.Nudge != "" || !strings.Contains(reply.Note, "could not judge") {
		t.Errorf("got %+v", reply)
	}
	go func() { _ = os.WriteFile(h.transcript, content, 0o600) }()
	if reply := h.answer(h.command("somebody writes", patient)); reply.Nudge == "" {
		t.Errorf("got %+v", reply)
	}
}

func TestHookEndsAVerifierThatHangs(t *testing.T) {
	h := newHookHome(t)
	// The verifier holds a pipe open for as long as it lives.
	alive := filepath.Join(h.dir, "alive")
	if err := syscall.Mkfifo(alive, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := h.command("s", "DONEYET_VERIFY=sleep 600 >alive")
	var stdout strings.Builder
	cmd.Stdout = &stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.Open(alive)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if err := cmd.Wait(); err != nil || host.DecodeReply(stdout.String()).Nudge != "" {
		t.Errorf("after a signal: %v, %s", err, &stdout)
	}
	_, _ = pipe.Read(make([]byte, 1))

	if reply := h.answer(h.command("s", "DONEYET_VERIFY=sleep 600", "DONEYET_VERIFY_TIMEOUT=0.1s")); !strings.Contains(reply.Note, "timed out") {
		t.Errorf("after a timeout: %+v", reply)
	}
}

func TestHookEndsAModelThatHangs(t *testing.T) {
	h := newHookHome(t)
	// A verifier that gives no result buys time, and leaves the stop to the model.
	reply := h.answer(h.command("s", "DONEYET_VERIFY=no-such-command", "DONEYET_POLICY=evidence", "DONEYET_MODEL=exec:sleep 600", "DONEYET_MODEL_TIMEOUT=0.1s"))
	if v := h.log()[0].Verdict; reply.Nudge == "" || v.Model == nil || v.Model.Error == "" {
		t.Errorf("got %+v, and logged %+v", reply, v)
	}
}
