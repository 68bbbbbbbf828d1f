// Package report lays out verdicts, scores and audits for people: as text for a
// terminal, and as a web page.
package report

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/doneyet-dev/doneyet/internal/text"
)

// A Terminal describes where text will be shown. The zero Terminal is a pipe:
// no colour, and no wrapping.
type Terminal struct {
	Color bool
	Width int
}

// A style is the parameters of an ANSI colour code.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	cyan   style = "1;36"
)

// A span is text in one style. It may be untrusted.
type span struct {
	style style
	text  string
}

// A sheet collects output. All text passes through its paint, so that no escape
// code but its own can reach the terminal.
type sheet struct {
	Terminal
	strings.Builder
}

const (
	indent      = "  "
	maxWrap     = 100
	minWrap     = 20
	maxCellSize = 400
)

func (t Terminal) sheet() *sheet { return &sheet{Terminal: t} }

func (s *sheet) paint(sp span) {
	safe := text.Printable(sp.text)
	if s.Color && sp.style != plain && safe != "" {
		safe = "\x1b[" + string(sp.style) + "m" + safe + "\x1b[0m"
	}
	s.WriteString(safe)
}

// line writes spans on one line, whatever line breaks they hold.
func (s *sheet) line(spans ...span) {
	for _, sp := range spans {
		s.paint(span{sp.style, strings.ReplaceAll(sp.text, "\n", " ")})
	}
	s.WriteByte('\n')
}

func (s *sheet) heading(title string) {
	if s.Len() > 0 {
		s.line()
	}
	s.line(span{bold, title})
}

// paragraph writes body wrapped to the terminal, each line behind margin.
func (s *sheet) paragraph(margin, body span) { s.hang(margin, margin, body) }

// labelled writes body wrapped to the terminal, beside its label.
func (s *sheet) labelled(label, body span) {
	s.hang(label, span{text: strings.Repeat(" ", runewidth.StringWidth(label.text))}, body)
}

func (s *sheet) hang(margin, laterMargin, body span) {
	width := 0
	if s.Width > 0 {
		width = max(minWrap, min(s.Width, maxWrap)-runewidth.StringWidth(margin.text))
	}
	for line := range strings.Lines(strings.TrimSpace(text.Printable(body.text))) {
		for _, part := range wrap(strings.TrimRight(line, " \t\n"), width) {
			s.line(margin, span{body.style, part})
			margin = laterMargin
		}
	}
}

// section writes a titled paragraph, unless body is empty.
func (s *sheet) section(title, body string) {
	if body != "" {
		s.heading(title)
		s.paragraph(span{text: indent}, span{text: body})
	}
}

func (s *sheet) quote(body string) { s.paragraph(span{dim, indent + "│ "}, span{text: body}) }

// wrap breaks line at spaces. A word longer than width is left to the terminal.
func wrap(line string, width int) []string {
	if width == 0 {
		return []string{line}
	}
	var parts []string
	start, end, used := 0, 0, 0
	for word := range strings.SplitAfterSeq(line, " ") {
		if used > 0 && used+runewidth.StringWidth(strings.TrimSuffix(word, " ")) > width {
			parts = append(parts, strings.TrimRight(line[start:end], " "))
			start, used = end, 0
		}
		end += len(word)
		used += runewidth.StringWidth(word)
	}
	return append(parts, line[start:])
}

// table writes rows in aligned columns under a header. A header that begins
// with ">" has its column aligned to the right.
func (s *sheet) table(header []string, rows [][]span) {
	titles := make([]span, len(header))
	for i, title := range header {
		titles[i] = span{dim, strings.TrimPrefix(title, ">")}
	}
	rows = append([][]span{titles}, rows...)
	widths := make([]int, len(header))
	for _, row := range rows {
		for i := range row {
			row[i].text = text.Line(row[i].text, maxCellSize)
			widths[i] = max(widths[i], runewidth.StringWidth(row[i].text))
		}
	}
	for _, row := range rows {
		for len(row) > 0 && row[len(row)-1].text == "" {
			row = row[:len(row)-1]
		}
		var cells []span
		for i, cell := range row {
			if strings.HasPrefix(header[i], ">") {
				cell.text = runewidth.FillLeft(cell.text, widths[i])
			} else if i < len(row)-1 {
				cell.text = runewidth.FillRight(cell.text, widths[i])
			}
			cells = append(cells, span{text: indent}, cell)
		}
		if len(cells) > 0 {
			s.line(cells...)
		}
	}
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " · ")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
