package codex

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func forkOf(meta value) *transcript.Fork {
	base := meta.Get("history_base")
	size, err := strconv.ParseInt(string(base.Get("end_byte_offset").Scalar()), 10, 64)
	if err != nil || size <= 0 {
		return nil
	}
	return &transcript.Fork{Session: base.Get("thread_id").Or(meta.Get("forked_from_id")).Text(transcript.LabelLimit), Size: size}
}

// findRollout looks beside path, and under the other days of the same sessions folder.
func findRollout(path, session string) string {
	if session == "" || strings.Trim(session, "0123456789abcdefABCDEF-") != "" {
		return ""
	}
	name := "rollout-*-" + session + ".jsonl"
	day, _ := filepath.Abs(filepath.Dir(path))
	found := globUnder(day, name)
	if sessions := filepath.Join(day, "..", "..", ".."); found == "" && filepath.Base(sessions) == "sessions" {
		return globUnder(sessions, "*/*/*/"+name)
	}
	return found
}

func globUnder(dir, pattern string) string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern) // the pattern is well formed
	if len(matches) == 0 {
		return ""
	}
	return filepath.Join(dir, matches[0])
}
