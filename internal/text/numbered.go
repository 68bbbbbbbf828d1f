package text

import "strings"

// WithoutLineNumbers undoes the numbering that an agent's tool for reading files adds.
func WithoutLineNumbers(shown string) string {
	var bare strings.Builder
	bare.Grow(len(shown))
	numbered := 0
	for line := range strings.Lines(shown) {
		rest, cut := cutLineNumber(line)
		if bare.WriteString(rest); cut {
			numbered++
		}
	}
	if 2*numbered <= strings.Count(shown, "\n") {
		return shown
	}
	return bare.String()
}

func cutLineNumber(line string) (rest string, found bool) {
	number := strings.TrimLeft(strings.TrimPrefix(line, "L"), " ")
	if rest = strings.TrimLeft(number, "0123456789"); rest != number {
		for _, mark := range [...]string{"\t", "→", ": ", ":", " | ", " |", "| ", "|"} {
			if rest, found := strings.CutPrefix(rest, mark); found {
				return rest, true
			}
		}
	}
	return line, false
}
