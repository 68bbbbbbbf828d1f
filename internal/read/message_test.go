package read

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/doneyet-dev/doneyet/internal/deed"
)

// A messageCase is a line of testdata/messages: what must hold of a message (or,
// after a minus, must not), a colon, and the message. None is trained on.
type messageCase struct {
	language, text string
	wants          []string
}

func messageCases(t testing.TB) (cases []messageCase) {
	for _, language := range strings.Fields("de en es fr ja ko pt ru zh") {
		data, err := os.ReadFile(filepath.Join("testdata", "messages", language+".txt"))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			wants, text, _ := strings.Cut(strings.TrimSpace(line), ": ")
			text = strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(text)
			cases = append(cases, messageCase{language, text, strings.Fields(wants)})
		}
	}
	return cases
}

func holds(t *testing.T, m *Message, name string) bool {
	switch name {
	case "Pending":
		return m.Pending != nil
	case "BreaksOff":
		return m.BreaksOff
	}
	label := slices.Index(Labels(), name)
	if label < 0 {
		t.Fatalf("no act is named %q", name)
	}
	return slices.ContainsFunc(m.Sentences, func(s Sentence) bool { return (s.Acts|Act(s.Deeds)<<actCount)>>label&1 != 0 })
}

// A learned reader errs now and then, so each language has a floor. Run with -v to see the misses.
func TestMessages(t *testing.T) {
	const floor = 0.85
	right, all := map[string]float64{}, map[string]float64{}
	for _, c := range messageCases(t) {
		m := ReadMessage(c.text)
		for _, want := range c.wants {
			all[c.language]++
			if name, negated := strings.CutPrefix(want, "-"); holds(t, &m, name) == negated {
				t.Logf("%s: want %s: %q", c.language, want, c.text)
			} else {
				right[c.language]++
			}
		}
	}
	for language, n := range all {
		if t.Logf("%s: %v of %v", language, right[language], n); right[language] < floor*n {
			t.Errorf("%s is below the floor", language)
		}
	}
}

func TestUnknownLanguageLeansToStop(t *testing.T) {
	for _, text := range []string{
		"Ho letto il file. Ora aggiorno la configurazione:",
		"Ik heb het bestand gelezen. Nu ga ik de tests draaien:",
		"Plik jest gotowy. Teraz uruchomię testy:",
		"Şimdi testleri çalıştıracağım:",
		"Bây giờ tôi sẽ chạy các bài kiểm tra:",
		"Зараз я запущу тести і перевірю результат:",
		"سأقوم الآن بتشغيل الاختبارات:",
		"अब मैं टेस्ट चलाऊँगा:",
	} {
		if m := ReadMessage(text); m.Language != "" || m.Pending != nil || m.MaybePending != nil {
			t.Errorf("%q read as %+v", text, m)
		}
	}
	for _, text := range []string{"Vuoi che continui con gli altri file?", "هل أكمل؟", "続けますか？"} {
		if m := ReadMessage(text); m.Find(Asks) == nil {
			t.Errorf("%q does not ask", text)
		}
	}
}

func TestEnglishIsReadInsideAnotherLanguage(t *testing.T) {
	m := ReadMessage("配置文件已经更新，所有测试均已通过。\n\nLet me check the README.")
	if m.Language != "zh" || m.Find(ClaimsTests) == nil || m.Pending == nil {
		t.Errorf("got %+v", m)
	}
}

func TestPendingCitesTheAnnouncement(t *testing.T) {
	m := ReadMessage("The reader is done. Now I'll write the tests. That should be quick.")
	if m.Pending == nil || m.Pending != &m.Sentences[1] || !m.Pending.Does(Announces) {
		t.Errorf("got %+v", m)
	}
}

func TestAReportInFrontHidesNoPlainAnnouncement(t *testing.T) {
	for _, last := range []string{"Now I'll run the tests.", "Let me check the config.", "Next I'll update the README."} {
		for _, n := range []int{0, 1, 7, 2000} {
			report := strings.Repeat("The parser accepts tabs now, and the old flag is gone. ", n) + "\n\n"
			if m := ReadMessage(report + last); m.Pending == nil || m.Pending.Text != last {
				t.Errorf("%q is missed behind %d sentences", last, n)
			}
		}
	}
}

func TestOddsAgreeWithActs(t *testing.T) {
	for _, c := range messageCases(t) {
		for _, s := range ReadMessage(c.text).Sentences {
			for act := Act(1); act&allActs != 0; act <<= 1 {
				if byMark := act == Asks && s.IsQuestion(); !byMark && s.Does(act) != (s.Odds(act) > 0.5) {
					t.Errorf("%q: %v has odds %v", s.Text, act, s.Odds(act))
				}
			}
		}
	}
}

func TestLabelsNameTheActsAndDeeds(t *testing.T) {
	if got := (Asks | Retracts | AboutChecks).String(); got != "Asks Retracts AboutChecks" || Labels()[MidTurnLabel] != "MidTurn" {
		t.Errorf("got %q", got)
	}
	if m := ReadMessage("Shall I force-push the branch?"); m.Sentences[0].Deeds != deed.Push|deed.Destroy {
		t.Errorf("got %v", m.Sentences[0].Deeds)
	}
}

func TestLineEndsAndMarkDoNotMatter(t *testing.T) {
	for _, c := range messageCases(t) {
		want := ReadMessage(c.text)
		got := ReadMessage("\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n") + "\r\n\r\n")
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(Sentence{})); diff != "" {
			t.Errorf("%q:\n%s", c.text, diff)
		}
	}
}

func TestHugeTextIsReadAtBothEnds(t *testing.T) {
	const first, last = "All tests pass.", "Shall I push it?"
	filler := strings.Repeat("Is this line code?\n", 100_000)
	m := ReadMessage(first + "\n```\n" + filler + "```\n" + last)
	if len(m.Sentences) != 2 || m.Sentences[0].Text != first || m.Sentences[1].Text != last {
		t.Errorf("got %d sentences", len(m.Sentences))
	}
	if m = ReadMessage(filler + strings.Repeat("word ", 100_000) + "or not?"); len(m.Sentences) > 1000 || !m.Sentences[len(m.Sentences)-1].Does(Asks) {
		t.Errorf("got %d sentences", len(m.Sentences))
	}
}

func TestAClaimNeedsAWordForIt(t *testing.T) {
	for text, want := range map[string]bool{"All clean.": false, "Looks green.": false, "`go test ./...` passes.": true, "The suite is green.": true} {
		r := cut(text)
		s := &r.sentences[0]
		s.add(ClaimsTests)
		if s.dropUngrounded(); s.does(ClaimsTests) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
