package plan

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/doneyet-dev/doneyet/internal/text"
)

func describe(p Plan) string {
	var b strings.Builder
	for _, it := range p {
		fmt.Fprintf(&b, "%d %s%s", it.Line, []string{"step", "check", "file"}[it.Role], []string{"", " open", " done", " unsure"}[it.State])
		for _, flag := range []struct {
			name string
			set  bool
		}{{"optional", it.Optional}, {"manual", it.Manual}, {"checkpoint", it.Checkpoint}} {
			if flag.set {
				b.WriteString(" " + flag.name)
			}
		}
		fmt.Fprintf(&b, " <%s> %s", it.ID, it.Text)
		if len(it.Paths) > 0 {
			fmt.Fprintf(&b, " paths=%q", it.Paths)
		}
		if len(it.Commands) > 0 {
			fmt.Fprintf(&b, " commands=%q", it.Commands)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// Each file of forms.txtar is followed by the items that it must give.
func samples(t *testing.T) []txtar.File {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "forms.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestParsesEachForm(t *testing.T) {
	files := samples(t)
	for i := 0; i < len(files); i += 2 {
		content, want := string(files[i].Data), string(files[i+1].Data)
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(content)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		for _, variant := range []string{content, "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n"), string(wide)} {
			if diff := cmp.Diff(want, describe(Parse(variant))); diff != "" {
				t.Errorf("%s (-want +got):\n%s", files[i].Name, diff)
				break
			}
		}
	}
}

func TestWithin(t *testing.T) {
	p := Parse(`# Tasks
## Phase 1: Setup
- [x] T001 a
- [ ] T002 b
## Phase 2: Core
- [ ] T003 c
- [ ] T004 d
## Phase 3: Polish
- [ ] T005 e
`)
	const all = "T001 T002 T003 T004 T005"
	for request, want := range map[string]string{
		"implement specs/002-phase-2/tasks.md":    all,
		"do it all with Python 3.12 and 2 spaces": all,
		"one task at a time, please":              all,
		"Do phase 2":                              "T003 T004",
		"phases 1 and 3":                          "T001 T002 T005",
		"T002-T004":                               "T002 T003 T004",
		"tasks 2 to 3 only":                       "T002 T003",
		"t001, T003 and T005":                     "T001 T003 T005",
		"T004 through T020":                       "T004 T005",
		"everything but T003":                     "T001 T002 T004 T005",
		"Go ahead, and skip phase 3":              "T001 T002 T003 T004",
		"Phase 1 is done. Now do phase 2.":        "T003 T004",
		"go up to T003":                           "T001 T002 T003",
		"continue from T004":                      "T004 T005",
		"pick the next task":                      "T002",
		"the next two phases":                     "T001 T002 T003 T004",
		"フェーズ2を実装して":                              "T003 T004",
		"先做第2阶段":                                  "T003 T004",
		"phase 9":                                 "unclear",
	} {
		chosen, scope := p.Within(request)
		var ids []string
		for _, it := range chosen {
			ids = append(ids, it.ID)
		}
		if scope == Unclear {
			ids = append(ids, "unclear")
		}
		if got := strings.Join(ids, " "); got != want || (scope == Whole) != (want == all) {
			t.Errorf("Within(%q) = %s with scope %d, want %s", request, got, scope, want)
		}
	}
}

func TestRemainingLeavesOutWhatIsNotTheAgents(t *testing.T) {
	p := Parse("- [x] a\n- [ ] b\n- [~] c\n- [ ] d (optional)\n- [ ] Manually try it\n- [ ] Checkpoint: review\n")
	if got, want := describe(p.Remaining()), "2 step open <> b\n3 step unsure <> c\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAnyTextGivesItemsOnItsOwnLines(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n", "  ", "# ", "- ", "[ ]", "[x] ", "1. ", "Step 2", "T1", "-", "**", "`", "```", "Files:", "a.go", "İ", "\xff", "|", "<!--",
		"{", "}", `"title":"a"`, `"status":"done"`, ",", "---\n", "_", "next task", "第", "步",
	})
	rapid.Check(t, func(t *rapid.T) {
		content := strings.Join(rapid.SliceOfN(pieces, 0, 40).Draw(t, "pieces"), "")
		p := Parse(content)
		chosen, _ := p.Within(content)
		for _, it := range append(chosen, p...) {
			if it.Line < 1 || it.Line > 1+strings.Count(content, "\n") {
				t.Fatalf("line %d", it.Line)
			}
		}
	})
}

func TestReadsWhatToolsShow(t *testing.T) {
	for _, shown := range []string{
		"     1\t- [ ] a\n     2\t- [x] b\n", "1→- [ ] a\n2→- [x] b", "00001| - [ ] a\n00002| - [x] b", "L1: - [ ] a\nL2: - [x] b",
		`{"title": "Bug", "body": "- [ ] a\r\n- [x] b"}`,
	} {
		if got := describe(Parse(IssueBody(text.WithoutLineNumbers(shown)))); got != "1 step open <> a\n2 step done <> b\n" {
			t.Errorf("%q gives\n%s", shown, got)
		}
	}
}

func TestAround(t *testing.T) {
	const message = "Do this:\n# Phase 9\nWhy.\n1. a\n2. b\n\nSkip step 2."
	if got := Around(message, Parse(message)); got != "Do this:\nSkip step 2." {
		t.Errorf("got %q", got)
	}
}

func TestBeside(t *testing.T) {
	isA := func(file string) bool { return file == "a.go" }
	for message, want := range map[string][]string{
		"Fix `a.go`, `b.go` and `c.go`.":          {"a.go", "b.go", "c.go"},
		"Read x.md, then fix b.go and a.go.":      {"b.go", "a.go"},
		"Fix a.go and b.go, as it says in x.md.":  {"a.go", "b.go"},
		"Fix b.go and c.go, but leave the others": nil,
	} {
		if diff := cmp.Diff(want, Beside(message, isA)); diff != "" {
			t.Errorf("%s: %s", message, diff)
		}
	}
}
