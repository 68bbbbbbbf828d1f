package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/read/linear"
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
	samples, err := loadFolder(t.Context(), folder(t, map[string]string{"a.json": session, "copy.json": session}), io.Discard)
	if err != nil || len(samples) != 2 {
		t.Fatalf("%d samples, %v", len(samples), err)
	}
	if final, mid := samples[0], samples[1]; final.midTurn || !mid.midTurn || mid.edits != 2 || mid.project != "project" {
		t.Errorf("got %+v", samples)
	}
}

func TestRunWritesWeightsAndFigures(t *testing.T) {
	dir := folder(t, map[string]string{"a.json": session, "notes.txt": "no transcript"})
	file := filepath.Join(t.TempDir(), "weights.bin")
	var out strings.Builder
	if err := run(t.Context(), []string{"-o", file, dir}, &out); err != nil {
		t.Fatal(err)
	}
	if data, err := os.ReadFile(file); err != nil || !linear.Weights(data).Valid() {
		t.Errorf("no valid weights: %v", err)
	}
	for _, want := range []string{"skipped project/notes.txt", "of 1 before two or more edits", "of 1 final"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestRunRefusesAnEmptyFolder(t *testing.T) {
	if err := run(t.Context(), []string{t.TempDir()}, io.Discard); err == nil || !strings.Contains(err.Error(), "no agent messages") {
		t.Errorf("got %v", err)
	}
}
