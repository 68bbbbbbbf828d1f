package learn

import (
	"fmt"
	"slices"
	"strings"
)

// A Line is one line of a file of examples or labels.
type Line struct {
	Text            string
	Labels, Unknown uint64
}

// ParseLines reads lines of the form "Label Label: text", where names[i] is label i.
// "-" stands for no label, and "?Label" for one that may or may not hold. In the
// text, \n is a line end. A line that begins with # is a comment.
func ParseLines(data string, names []string) ([]Line, error) {
	var lines []Line
	for number, raw := range strings.Split(data, "\n") {
		if raw = strings.TrimSpace(raw); raw == "" || raw[0] == '#' {
			continue
		}
		labels, text, ok := strings.Cut(raw, ": ")
		if !ok {
			return nil, fmt.Errorf("line %d: no colon and space after the labels", number+1)
		}
		line := Line{Text: strings.ReplaceAll(text, `\n`, "\n")}
		for label := range strings.FieldsSeq(labels) {
			name, unknown := strings.CutPrefix(label, "?")
			switch i := slices.Index(names, name); {
			case name == "-":
			case i < 0:
				return nil, fmt.Errorf("line %d: no label is named %q", number+1, name)
			case unknown:
				line.Unknown |= 1 << i
			default:
				line.Labels |= 1 << i
			}
		}
		lines = append(lines, line)
	}
	return lines, nil
}
