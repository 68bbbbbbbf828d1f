package report

import (
	"fmt"

	"github.com/doneyet-dev/doneyet/internal/feedback"
)

// Marks shows the user's corrections in each project, and what they changed.
func (t Terminal) Marks(summaries []feedback.Summary) string {
	s := t.sheet()
	if len(summaries) > 0 {
		s.line()
	}
	s.marks(summaries)
	return s.String()
}

func (s *sheet) marks(summaries []feedback.Summary) {
	if len(summaries) > 0 {
		s.heading("Your marks")
	}
	for _, m := range summaries {
		s.paragraph(span{text: indent}, span{text: fmt.Sprintf("%d wrong and %d missed in %s", m.Wrong, m.Missed, m.Project)})
		for _, check := range m.WarnOnly {
			s.paragraph(span{text: indent + indent}, span{yellow, fmt.Sprintf(`%q only warns there; "doneyet wrong --reset %[1]s" undoes that`, check)})
		}
	}
}
