package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/learn"
)

const session = `[
{"role": "user", "content": "Add the flag."},
{"role": "assistant", "content": "Now the flag:", "tool_calls": [
 {"id": "1", "type": "function", "function": {"name": "Write", "arguments": "{\"file_path\": \"a.go\", \"content\": \"a\"}"}},
 {"id": "2", "type": "function", "function": {"name": "Write", "arguments": "{\"file_path\": \"b.go\", \"content\": \"b\"}"}}]},
{"role": "tool", "tool_call_id": "1", "content": "ok"},
{"role": "tool", "tool_call_id": "2", "content": "ok"},
{"role": "assistant", "content": "The flag is in."}]`

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "project"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, "project", name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestMessagesLabelThemselves(t *testing.T) {
	var out strings.Builder
	got, err := loadMessages(t.Context(), folder(t, map[string]string{"a.json": session, "copy.json": session, "notes.txt": "no transcript"}), &out)
	want := []message{{"The flag is in.", "project", final, 0}, {"Now the flag:", "project", midTurn, 2}, {"Add the flag.", "project", prompt, 0}}
	if err != nil || !slices.Equal(got, want) || !strings.Contains(out.String(), "skipped project/notes.txt") {
		t.Errorf("got %+v, %v, and printed %q", got, err, &out)
	}
}

func TestWeightsAreFresh(t *testing.T) {
	for _, m := range models() {
		_, _, stamp, err := m.committed("..")
		if err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(filepath.Join("..", m.weights))
		if err != nil || learn.Model(data).Stamp() != stamp {
			t.Errorf("%s is stale (%v): retrain as docs/language.md says", m.weights, err)
		}
		if len(data) > 1_500_000 {
			t.Errorf("%s has %d bytes: raise its sparsity", m.weights, len(data))
		}
	}
}

func TestClassesAreFresh(t *testing.T) {
	for _, w := range wordLists() {
		if table, err := w.compile(".."); err != nil || table != *w.inUse {
			t.Errorf("%s is stale (%v): retrain as docs/language.md says", w.compiled, err)
		}
	}
}

func TestRunWritesTheSameWeightsEachTime(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{
		"examples/agent/en.txt": {Data: []byte("Asks: {Which|What} port?\n-: The port is 80.\n")},
		"labels/agent.txt":      {Data: []byte("Announces: " + key("Now the flag:") + "\n")},
	}); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	train := func() learn.Model {
		if err := run(t.Context(), []string{"-root", root, "-only", "agent", folder(t, map[string]string{"a.json": session})}, &out); err != nil {
			t.Fatal(err)
		}
		data, _ := os.ReadFile(filepath.Join(root, "weights.bin"))
		return learn.Model(data)
	}
	first := train()
	if m := read.ReadMessageWith(first, "Which port?"); m.Find(read.Asks) == nil || first != train() {
		t.Error("the example was not learnt, or a second run differs")
	}
	if !strings.Contains(out.String(), "of 1 final messages") {
		t.Errorf("no figures in:\n%s", &out)
	}
}

func TestWordingsUseEveryAlternative(t *testing.T) {
	if got, want := wordings("{a|b} {1|2}{x}"), []string{"a 1{x}", "a 2{x}", "b 1{x}", "b 2{x}"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRunRefusesAnEmptyFolder(t *testing.T) {
	if err := run(t.Context(), []string{t.TempDir()}, io.Discard); err == nil || !strings.Contains(err.Error(), "no messages") {
		t.Errorf("got %v", err)
	}
}
