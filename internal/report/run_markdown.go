package report

import (
	"fmt"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/drive"
	"github.com/doneyet-dev/doneyet/internal/text"
)

// maxListed keeps a report of ordinary names within the 65,536 characters of a pull request's text.
const maxListed = 100

// RunMarkdown is a run's summary for a pull request or a job's page. Text from
// outside stands only in code, where it can be no link, mention or markup.
func RunMarkdown(r drive.Summary) string {
	var b strings.Builder
	fmt.Fprintf(&b, "## doneyet: %s\n\n%s · exit code %d\n\n%s", outcome(r).text, cost(r), r.ExitCode, fenced(r.Reason, ""))
	if r.Request != "" {
		fmt.Fprintf(&b, "\n### Asked\n\n%s", fenced(r.Request, ""))
	}
	for _, g := range groups(r.Items) {
		list(&b, g.title, g.items, func(item drive.Item) string {
			switch {
			case strings.Contains(item.Evidence, "\n"):
				return codeSpan(item.Name) + "\n\n" + strings.TrimSuffix(fenced(item.Evidence, "  "), "\n")
			case item.Evidence != "":
				return codeSpan(item.Name) + ": " + codeSpan(item.Evidence)
			}
			return codeSpan(item.Name)
		})
	}
	if r.Warnings != nil {
		list(&b, "Take care", r.Warnings, codeSpan)
	}
	var files []string
	for _, f := range r.Files {
		files = append(files, fmt.Sprintf("%s %s", f.Kind, codeSpan(f.Path)))
	}
	list(&b, "Files changed", files, func(line string) string { return line })
	return b.String()
}

func list[T any](b *strings.Builder, title string, entries []T, format func(T) string) {
	fmt.Fprintf(b, "\n### %s (%d)\n\n", title, len(entries))
	for _, entry := range entries[:min(len(entries), maxListed)] {
		fmt.Fprintf(b, "- %s\n", format(entry))
	}
	if len(entries) > maxListed {
		fmt.Fprintf(b, "- and %d more\n", len(entries)-maxListed)
	}
}

// ticksAround returns a run of backticks, of at least the given length, that s does not hold.
func ticksAround(s string, length int) string {
	ticks := strings.Repeat("`", length)
	for strings.Contains(s, ticks) {
		ticks += "`"
	}
	return ticks
}

func codeSpan(s string) string {
	s = text.Line(s, maxCellSize)
	ticks := ticksAround(s, 1)
	if len(ticks) > 1 || s == "" {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

func fenced(s, margin string) string {
	s = strings.TrimSpace(text.Printable(s))
	ticks := ticksAround(s, 3)
	return margin + strings.ReplaceAll(ticks+"text\n"+s+"\n"+ticks, "\n", "\n"+margin) + "\n"
}
