package request

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// A Dimension is what a unit measures, such as "size". A bare number has none.
type Dimension string

// The dimensions that checks treat apart.
const (
	Size  Dimension = "size"
	Time  Dimension = "time"
	Share Dimension = "share"
)

// A Quantity is a number in its dimension's base unit: bytes, seconds, per cent.
type Quantity struct {
	Value     float64
	Dimension Dimension
}

// Quantities finds the numbers in prose or in a command's output.
func Quantities(text string) []Quantity {
	var found []Quantity
	for _, t := range prose.Tokenize(strings.ReplaceAll(text, "`", " ")) {
		if t.Kind == prose.Number {
			found = append(found, quantity(t.Text, text[t.End:]))
		}
	}
	return found
}

func quantity(number, rest string) Quantity {
	q := Quantity{Value: parseNumber(number)}
	rest = strings.ToLower(strings.TrimLeft(rest[:min(len(rest), 32)], " \u00a0"))
	for _, u := range lexicon().units {
		if after, ok := strings.CutPrefix(rest, u.spelling); ok {
			first, _ := utf8.DecodeRuneInString(u.spelling)
			if next, _ := utf8.DecodeRuneInString(after); prose.Syllabic(first) || prose.Syllabic(next) || !unicode.IsLetter(next) {
				return Quantity{q.Value * u.Value, u.Dimension}
			}
		}
	}
	return q
}

// parseNumber takes a comma before three digits to group thousands, and any
// other comma to be a decimal point.
func parseNumber(s string) float64 {
	if i := strings.LastIndexByte(s, ','); i >= 0 && !strings.Contains(s[i:], ".") && len(s)-i != 4 {
		s = strings.ReplaceAll(s[:i], ".", "") + "." + s[i+1:]
	}
	value, _ := strconv.ParseFloat(strings.ReplaceAll(s, ",", ""), 64)
	return value
}

// A Bar is a threshold that the work must meet.
type Bar struct {
	Ask
	Quantity
	// AtMost is false for a lower bound.
	AtMost bool
}

// Scored reports whether the bar is a bare number of points.
func (b Bar) Scored() bool { return b.Dimension == "" && b.Value >= 1 }

// Met reports whether a measured value meets the bar.
func (b Bar) Met(value float64) bool {
	if b.AtMost {
		return value <= b.Value
	}
	return value >= b.Value
}

// Measures returns q's value on the bar's scale, if it could be a measurement of the same thing.
func (b Bar) Measures(q Quantity) (float64, bool) {
	switch {
	case b.Dimension == "" && b.Value < 1:
		if q.Dimension == Share {
			return q.Value / 100, true
		}
		return q.Value, q.Dimension == "" && q.Value > 0 && q.Value < 1
	case b.Dimension == Share && q.Dimension == "":
		return q.Value * 100, q.Value > 0 && q.Value < 1
	}
	return q.Value, q.Dimension == b.Dimension
}

// quantity is the number at token i, with its unit.
func (s *sentence) quantity(i int) Quantity {
	t := s.tokens[i]
	switch t.Kind {
	case prose.Number:
		return quantity(t.Text, s.Text[t.End:])
	case prose.Word:
		return quantity(strconv.Itoa(s.number(i)), s.Text[t.End:])
	}
	return Quantity{}
}
