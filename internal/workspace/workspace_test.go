package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func project(tb testing.TB, files map[string]string) *Project {
	tb.Helper()
	dir := tb.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	p, err := At(dir)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func TestRead(t *testing.T) {
	p := project(t, map[string]string{
		"app/a.go": "one\r\ntwo", "wide.md": "\xff\xfeh\x00i\x00", "logo.png": "\x89PNG\x00", "huge.txt": strings.Repeat("x", maxFileBytes+1),
	})
	v := p.View(filepath.Join(p.Root, "app"))
	for path, want := range map[string]File{
		"a.go":                            {Presence: Present, Text: "one\ntwo"},
		filepath.Join(p.Root, "app/a.go"): {Presence: Present, Text: "one\ntwo"},
		"../wide.md":                      {Presence: Present, Text: "hi"},
		"b.go":                            {Presence: Absent},
		"new/b.go":                        {Presence: Absent},
		"../logo.png":                     {},
		"../huge.txt":                     {},
		".":                               {},
		"../../outside.go":                {},
		"~/a.go":                          {},
		"$OUT/a.go":                       {},
	} {
		if got := v.Read(path); got.Presence != want.Presence || got.Text != want.Text {
			t.Errorf("Read(%q) = %+v, want %+v", path, got, want)
		}
	}
}

func TestTranscriptFromAnotherMachine(t *testing.T) {
	elsewhere := filepath.Join(t.TempDir(), "gone")
	v := project(t, map[string]string{"a.go": "here"}).View(elsewhere)
	if got := v.Read(filepath.Join(elsewhere, "a.go")); got.Text != "here" {
		t.Errorf("got %+v", got)
	}
	if _, ok := v.Locate(filepath.Join(elsewhere, "../other/a.go")); ok {
		t.Error("a neighbouring folder is taken for the project")
	}
}

func TestNoProjectKnowsNothing(t *testing.T) {
	v := (*Project)(nil).View("")
	if v.Read("a.go").Presence != Unknown || v.Find("a.go").Presence != Unknown {
		t.Error("a file is known")
	}
}

func TestFind(t *testing.T) {
	files := map[string]string{"web/src/App.vue": "", "docs/a.md": ""}
	small := project(t, files).View("")
	for i := range maxListed {
		files[fmt.Sprintf("data/%d.csv", i)] = ""
	}
	large := project(t, files).View("")
	for _, c := range []struct {
		view *View
		name string
		want Presence
	}{
		{small, "src/App.vue", Present}, {small, "app.vue", Present}, {small, "Menu.vue", Absent}, {small, "lib/b.go", Absent},
		{large, "docs/a.md", Present}, {large, "docs/b.md", Absent}, {large, "Menu.vue", Unknown}, {large, "lib/b.go", Unknown},
	} {
		if got := c.view.Find(c.name).Presence; got != c.want {
			t.Errorf("Find(%q) in the large project (%t) = %d, want %d", c.name, c.view == large, got, c.want)
		}
	}
}

func TestGivesUpPastItsLimits(t *testing.T) {
	files := map[string]string{}
	for i := range 5 {
		files[fmt.Sprint(i)] = strings.Repeat("x", maxFileBytes)
	}
	v := project(t, files).View("")
	for i := range 5 {
		if got := v.Read(fmt.Sprint(i)).Presence == Present; got != (i < 4) {
			t.Errorf("file %d was read: %t", i, got)
		}
	}
	for i := range maxLooks {
		v.Stat(fmt.Sprint("missing", i))
	}
	if got := v.Stat("one more"); got.Presence != Unknown {
		t.Errorf("got %+v", got)
	}
}

// BenchmarkStop looks as a demanding stop does, in a project of 100,000 files: it
// reads a plan and ten sources of 8 kB, checks twenty paths, and searches for a name in vain.
func BenchmarkStop(b *testing.B) {
	name := func(i int) string { return fmt.Sprintf("pkg%d/sub%d/file%d.go", i%50, i%2000, i) }
	files := map[string]string{"PLAN.md": strings.Repeat("- [ ] a step\n", 600)}
	for i := range 100_000 {
		files[name(i)] = ""
	}
	for i := range 10 {
		files[name(i)] = strings.Repeat("x := 1\n\n", 1000)
	}
	p := project(b, files)
	for b.Loop() {
		v := p.View(p.Root)
		v.Read("PLAN.md")
		for i := range 10 {
			v.Read(name(i))
			v.Stat(name(100 + i))
			v.Stat(name(200_000 + i))
		}
		if v.Find("nowhere.go").Presence != Unknown {
			b.Fatal("the whole project was searched")
		}
	}
}
