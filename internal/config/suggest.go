package config

import (
	"fmt"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/text"
)

// unknown is the error for a name that is not among the valid ones.
func unknown(kind, name string, valid []string) error {
	name = text.Line(name, 60)
	nearest, least := "", len(name)/3+2
	for _, candidate := range valid {
		if d := editDistance(name, candidate); d < least {
			nearest, least = candidate, d
		}
	}
	if nearest != "" {
		return fmt.Errorf("unknown %s %q: did you mean %q?", kind, name, nearest) //nolint:staticcheck // it is a question
	}
	return fmt.Errorf("unknown %s %q: want one of %s", kind, name, strings.Join(valid, ", "))
}

// editDistance counts the insertions, deletions, changes and swaps of
// neighbours that turn a into b.
func editDistance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
