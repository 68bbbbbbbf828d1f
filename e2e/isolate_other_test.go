//go:build e2e && !linux

package e2e

// isolated has no network namespace to offer here.
func isolated(run func() int) (int, error) { return run(), nil }
