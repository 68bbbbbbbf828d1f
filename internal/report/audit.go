package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/audit"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const (
	maxGroups = 8
	barWidth  = 16
	gistBytes = 200
)

// Audit shows an audit, with up to limit stops of each sort; 0 means all. The
// headline comes last, where a terminal leaves it in view.
func (t Terminal) Audit(r audit.Report, limit int) string {
	s := t.sheet()
	s.otherFiles(r.OtherFiles, limit)
	if len(r.Unreadable) > 0 {
		s.heading("Could not be read")
	}
	for _, u := range r.Unreadable {
		s.line(span{yellow, indent + u.File}, span{text: ": " + u.Error})
	}
	s.stops("Likely missed: allowed to stop, yet you had to prod", r.Stops, limit, func(p audit.Stop) bool { return p.Missed })
	s.stops("Allowed to stop, with a warning", r.Stops, limit, func(p audit.Stop) bool { return p.Warning != "" })
	s.stops("Unfinished", r.Stops, limit, func(p audit.Stop) bool { return p.Status == verdict.Unfinished })
	s.shares("week", r.By.Week[max(0, len(r.By.Week)-maxGroups):], len(r.By.Week))
	s.shares("project", r.By.Project, len(r.By.Project))
	s.shares("model", r.By.Model, len(r.By.Model))
	s.shares("host", r.By.Host, len(r.By.Host))
	s.kinds(r.By.Kind)
	s.totals(r)
	return s.String()
}

func (s *sheet) otherFiles(files []audit.Unreadable, limit int) {
	if len(files) > 0 {
		s.heading("Passed over, as no transcripts")
	}
	for i, f := range files {
		if i == limit && limit > 0 {
			s.more(len(files) - limit)
			return
		}
		s.line(span{dim, indent + f.File})
	}
}

func (s *sheet) more(n int) {
	s.line(span{dim, fmt.Sprintf("%sand %d more; --limit 0 lists them", indent, n)})
}

func (s *sheet) stops(title string, stops []audit.Stop, limit int, keep func(audit.Stop) bool) {
	count := 0
	for _, stop := range stops {
		if stop.Repeat || !keep(stop) {
			continue
		}
		if count++; count == 1 {
			s.heading(title)
		}
		if limit == 0 || count <= limit {
			s.pastStop(stop, count > 1)
		}
	}
	if limit > 0 && count > limit {
		s.more(count - limit)
	}
}

func (s *sheet) pastStop(p audit.Stop, gap bool) {
	if gap {
		s.line()
	}
	where := p.File
	if p.Line > 0 {
		where += ":" + strconv.Itoa(p.Line)
	}
	s.line(span{text: indent + dotted(p.Time.Local().Format(time.DateOnly), p.Project, p.Kind)}, span{dim, indent + where})
	said := text.Tail(strings.Join(strings.Fields(p.LastMessage), " "), gistBytes)
	saw := cmp.Or(p.Warning, p.Reason)
	for _, part := range []struct {
		label string
		span
	}{
		{"you asked ", span{text: text.Ends(strings.Join(strings.Fields(p.Request), " "), gistBytes)}},
		{"agent said", span{text: said}},
		{"doneyet   ", span{yellow, text.Line(saw, 2*gistBytes)}},
		{"you typed ", span{cyan, text.Line(p.TypedNext, gistBytes)}},
	} {
		s.labelled(span{dim, indent + indent + part.label + indent}, part.span)
	}
	if p.Last {
		s.line(span{dim, indent + indent + "the transcript ends here"})
	}
}

func (s *sheet) shares(name string, groups []audit.Group, of int) {
	if len(groups) == 0 {
		return
	}
	var rows [][]span
	for _, g := range groups[:min(len(groups), maxGroups)] {
		rows = append(rows, []span{
			{text: text.Head(g.Name, 40)}, {text: strconv.Itoa(g.Stops)}, {text: strconv.Itoa(g.Unfinished)},
			{dim, percent(float64(g.Unfinished) / float64(g.Stops))},
		})
	}
	s.heading("By " + name)
	s.table([]string{name, ">stops", ">unfinished", ">"}, rows)
	if of > maxGroups {
		s.line(span{dim, fmt.Sprintf("%sand %d more", indent, of-maxGroups)})
	}
}

func (s *sheet) kinds(kinds []audit.Group) {
	if len(kinds) == 0 {
		return
	}
	var rows [][]span
	for _, k := range kinds {
		bar := strings.Repeat("█", max(1, barWidth*k.Unfinished/kinds[0].Unfinished))
		rows = append(rows, []span{{text: k.Title}, {dim, k.Name}, {text: strconv.Itoa(k.Unfinished)}, {red, bar}})
	}
	s.heading("By kind")
	s.table([]string{"kind", "check", ">stops", ""}, rows)
}

func (s *sheet) totals(r audit.Report) {
	t := r.Total
	if t.Stops == 0 {
		s.heading("No stops were found")
		return
	}
	s.heading(fmt.Sprintf("%d of %s unfinished (%s), in %s", t.Unfinished, plural(t.Stops, "stop"),
		percent(float64(t.Unfinished)/float64(max(t.Stops, 1))), plural(r.Transcripts, "transcript")))
	var statuses []string
	for _, g := range r.By.Status {
		statuses = append(statuses, fmt.Sprintf("%d %s", g.Stops, g.Name))
	}
	s.paragraph(span{text: indent}, span{dim, dotted(statuses...)})
	s.line(span{text: fmt.Sprintf(`%s%s such as "continue" that you could have been spared; %d likely missed`, indent, plural(t.Spared, "prod"), t.Missed)})
	if r.BrokeOff > 0 {
		s.line(span{dim, indent + plural(r.BrokeOff, "session") + " broke off in mid-turn, which is no stop"})
	}
	if n := len(r.Unreadable); n > 0 {
		s.line(span{yellow, indent + plural(n, "file") + " could not be read"})
	}
}
