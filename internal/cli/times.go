package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// sinceFlag is a moment, given as an age or as a date.
type sinceFlag struct{ at *time.Time }

const sinceUsage = "leave out what is older than this `age` (36h, 7d, 4w) or date (2026-11-30)"

func (f sinceFlag) String() string { return "" }
func (f sinceFlag) Type() string   { return "age" }

func (f sinceFlag) Set(value string) error {
	for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", time.RFC3339} {
		if t, err := time.ParseInLocation(layout, value, time.Local); err == nil {
			*f.at = t
			return nil
		}
	}
	age, ok := parseLength(value)
	if !ok {
		return errors.New("want an age such as 36h, 7d or 4w, or a date such as 2026-11-30")
	}
	*f.at = time.Now().Add(-age)
	return nil
}

// parseLength reads a length of time as Go writes it, or in days or weeks.
func parseLength(text string) (time.Duration, bool) {
	text = strings.ToLower(text)
	for unit, days := range map[string]time.Duration{"d": 1, "w": 7} {
		count, hasUnit := strings.CutSuffix(text, unit)
		if n, err := strconv.ParseUint(count, 10, 13); hasUnit && err == nil {
			return time.Duration(n) * days * 24 * time.Hour, true
		}
	}
	length, err := time.ParseDuration(text)
	return length, err == nil && length >= 0
}
