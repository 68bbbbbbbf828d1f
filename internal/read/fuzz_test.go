package read

import (
	"strings"
	"testing"
)

func FuzzReadMessage(f *testing.F) {
	for _, c := range messageCases(f) {
		if strings.Contains(c.text, "\n") || c.language != "en" && c.wants[0] == "Pending" {
			f.Add(c.text)
		}
	}
	for _, seed := range []string{"", "?", "```", "```\n\n*?", "```\na\n\n_?\n```", "- ", "\xff\xfe", "1.", "> Now:", "让"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := ReadMessage(text)
		for _, s := range m.Sentences {
			if !strings.Contains(text, s.Text) {
				t.Errorf("sentence %q is not in the text", s.Text)
			}
			if s.Does(^allActs) || s.Does(requests) && !s.Does(Asks) {
				t.Errorf("sentence %q has acts %b", s.Text, s.Acts)
			}
		}
		if m.Pending != nil && (m.MaybePending != nil || m.Language == "" || m.Find(Asks) != nil) {
			t.Errorf("pending in %+v", m)
		}
	})
}
