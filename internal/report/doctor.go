package report

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/doctor"
)

// Doctor shows the state of the installation, with its problems last.
func (t Terminal) Doctor(r doctor.Report) string {
	s := t.sheet()
	s.doctorHosts(r.Hosts)

	s.heading("Model")
	switch {
	case r.Model == nil:
		s.line(span{text: indent + "off: stops are judged by the checks alone"})
	case r.Model.Reachable:
		s.line(span{text: indent + r.Model.Spec + " "}, span{green, "answers"})
	default:
		s.line(span{text: indent + r.Model.Spec + " "}, span{red, "does not answer"})
	}

	s.heading("Settings")
	var rows [][]span
	for _, e := range r.Settings {
		rows = append(rows, []span{{text: e.Key}, {text: e.Value}, {dim, e.Origin}})
	}
	s.table([]string{"setting", "value", "from"}, rows)
	s.section("Your settings file", r.SettingsFile)
	s.section("State", r.StateDir)
	s.marks(r.Marks)
	s.section("Notes", strings.Join(r.Notes, "\n"))

	if len(r.Failures) > 0 {
		s.heading("Last failures")
		for _, f := range r.Failures {
			s.line(span{dim, indent + dotted(f.ID, f.Time.Local().Format("Jan 2 15:04"), f.Host)})
			s.paragraph(span{text: indent + indent}, span{text: f.Cause})
		}
		s.line(span{dim, indent + `"doneyet explain ID" shows more of each.`})
	}
	s.doctorProblems(r.Problems)
	return s.String()
}

func (s *sheet) doctorHosts(hosts []doctor.Host) {
	answer := func(yes bool) span {
		if yes {
			return span{green, "yes"}
		}
		return span{red, "no"}
	}
	var rows [][]span
	var absent []string
	for _, h := range hosts {
		switch {
		case h.Wired:
			rows = append(rows, []span{{text: h.Title}, answer(true), answer(h.Trusted), answer(h.Answering), {dim, h.Entries[0].Path}})
		case h.Present:
			rows = append(rows, []span{{text: h.Title}, {yellow, "no"}, {dim, "-"}, {dim, "-"}, {dim, `to wire it, run "doneyet install ` + h.Name + `"`}})
		default:
			absent = append(absent, h.Title)
		}
	}
	s.heading("Hosts")
	if len(rows) > 0 {
		s.table([]string{"host", "wired", "trusted", "answering", ""}, rows)
	}
	if len(absent) > 0 {
		s.paragraph(span{text: indent}, span{dim, "Not found: " + strings.Join(absent, ", ")})
	}
}

func (s *sheet) doctorProblems(problems []doctor.Problem) {
	s.line()
	if len(problems) == 0 {
		s.line(span{green, "No problems."})
		return
	}
	s.line(span{red, plural(len(problems), "problem")})
	for _, p := range problems {
		if p.Host != "" {
			p.What = p.Host + ": " + p.What
		}
		s.paragraph(span{text: indent}, span{text: p.What})
		s.paragraph(span{text: indent + indent}, span{cyan, "fix: " + p.Fix})
	}
}
