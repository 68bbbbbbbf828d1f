package prose

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		"Tests pass. npm is happy! See main.go, e.g. line 3.": {"Tests pass.", "npm is happy!", "See main.go, e.g. line 3."},
		"It prints \"Done. Bye.\" and `a. b` too.":            {"It prints \"Done. Bye.\" and `a. b` too."},
		"好了。要继续吗？":                                            {"好了。", "要继续吗？"},
		"# Title\n\n1. One\n- [x] Two\n---":                   {"Title", "One", "Two"},
		"Run:\n```sh\nmake. Why?\n```\n> Quoted.\nEnd.":       {"Run:", "End."},
		"```\nstray fence\n\nThis is prose.":                  {"stray fence", "This is prose."},
	} {
		var got []string
		for _, s := range Split(text) {
			if s.Own() {
				got = append(got, s.Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q", text, got)
		}
	}
}

func TestTokenize(t *testing.T) {
	var texts []string
	var kinds []TokenKind
	for _, token := range Tokenize("**Re-run** `a B` in ./src/x.go, 1,200ms 好？ “No”") {
		texts, kinds = append(texts, token.Text), append(kinds, token.Kind)
	}
	if !slices.Equal(texts, []string{"re-run", "a B", "in", "./src/x.go", ",", "1,200", "ms", "好", "?", "No"}) ||
		!slices.Equal(kinds, []TokenKind{Word, Code, Word, Name, Mark, Number, Word, Word, Mark, Quoted}) {
		t.Errorf("got %q, %v", texts, kinds)
	}
}

func TestSpellingsShareKeys(t *testing.T) {
	sameKey := func(a, b Token) bool { return a.Key == b.Key }
	if !slices.EqualFunc(Tokenize("測試通過 Ещё"), Tokenize("测试通过 еще"), sameKey) {
		t.Error("the keys differ")
	}
}

func TestSimplificationsCanBeSearched(t *testing.T) {
	lines := strings.Fields(simplifications)
	if !slices.IsSorted(lines) || len(simplifications) != 7*len(lines) {
		t.Error("simplified.txt must be sorted, with two characters on each line")
	}
}

func TestLanguage(t *testing.T) {
	for text, want := range map[string]string{
		"Done.": "en", "Las pruebas pasan.": "es", "Os testes passam.": "pt", "Les tests passent.": "fr",
		"Die Tests laufen.": "de", "Тесты проходят.": "ru", "用 cargo build 编译": "zh", "ビルドが通りました": "ja",
		"빌드 성공": "ko", "Testy już działają.": "", "Οι δοκιμές πέρασαν.": "",
	} {
		var d Detector
		if d.Add(Tokenize(text)); d.Language() != want {
			t.Errorf("%q is %q, want %q", text, d.Language(), want)
		}
	}
}
