package pause

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

var now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func begin(t *testing.T, state, project string, until time.Time) *Pause {
	t.Helper()
	p, err := Begin(state, project, until)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAPauseCoversItsProjectForItsTime(t *testing.T) {
	state := t.TempDir()
	begin(t, state, "/src/app", now.Add(time.Hour))
	for _, tt := range []struct {
		project string
		after   time.Duration
		want    bool
	}{{"/src/app", 0, true}, {"/src/app/vendor/lib", 0, true}, {"/src/app2", 0, false}, {"/src", 0, false}, {"/src/app", time.Hour, false}} {
		if p, err := Find(state, tt.project, now.Add(tt.after)); err != nil || (p != nil) != tt.want {
			t.Errorf("%+v: got %v, %v", tt, p, err)
		}
	}
}

func TestLiftLeavesOtherProjects(t *testing.T) {
	state := t.TempDir()
	for _, project := range []string{"", "/a", "/b"} {
		begin(t, state, project, time.Time{})
	}
	lifted, err := Lift(state, "/a", now)
	a, _ := Find(state, "/a", now)
	b, _ := Find(state, "/b", now)
	if err != nil || len(lifted) != 2 || a != nil || b == nil {
		t.Errorf("lifted %v (%v), leaving %v and %v", lifted, err, a, b)
	}
}

func TestEachPauseIsAnnouncedOnce(t *testing.T) {
	state := t.TempDir()
	for range 2 {
		if p := begin(t, state, "", time.Time{}); !p.Announce() || p.Announce() {
			t.Error("not announced exactly once")
		}
	}
}

func TestFileFormat(t *testing.T) {
	state := t.TempDir()
	path := filepath.Join(filepath.Dir(begin(t, state, "/other", time.Time{}).path), "x.json")
	for content, sound := range map[string]bool{`{"version":1,"project":"/a","until":"2026-01-01T13:00:00Z"}`: true, `{"version":2}`: false, `{"vers`: false} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if p, err := Find(state, "/a", now); (p != nil) != sound || (err == nil) != sound {
			t.Errorf("%s: got %v, %v", content, p, err)
		}
		if _, err := Lift(state, "/a", now); err != nil {
			t.Error(err)
		}
		if p, err := Find(state, "/a", now); p != nil || err != nil {
			t.Errorf("%s: after Lift got %v, %v", content, p, err)
		}
	}
}
