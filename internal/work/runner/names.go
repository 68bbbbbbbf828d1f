package runner

import "slices"

// FailureNames returns the tests or errors that output reports as failing, sorted and each once.
func FailureNames(output string) (names []string) {
	for _, s := range Scan(output) {
		if s.Verdict == Fail && s.Name != "" {
			names = append(names, s.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
