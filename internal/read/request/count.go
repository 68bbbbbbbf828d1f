package request

import (
	"math"
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// A Count is how many things were asked for.
type Count struct {
	Ask
	// Min is 0 under a mere cap, and Max is math.MaxInt where there is none.
	Min, Max int
	// Listed means that the things are pieces of text to come up with.
	Listed bool
	// Files means that each thing is a file of its own.
	Files bool
	// Repeats is the program that is to be run that many times.
	Repeats string
}

// number is the whole number that token i spells, in digits or as a word.
func (s sentence) number(i int) int {
	if i < 0 || i >= len(s.tokens) {
		return 0
	}
	t := s.tokens[i]
	if t.Kind == prose.Number {
		n, _ := strconv.Atoi(t.Text)
		return n
	}
	// Half of a compound numeral such as 二十 is not its value.
	numbers := lexicon().numbers
	if t.Kind != prose.Word || syllabic(t) && (i > 0 && numbers[s.tokens[i-1].Text] > 0 || i+1 < len(s.tokens) && numbers[s.tokens[i+1].Text] > 0) {
		return 0
	}
	return numbers[t.Text]
}

func (s sentence) count() *Count {
	for i, t := range s.tokens {
		n := s.number(i)
		if program := s.repeated(i, n); program != "" {
			return &Count{Ask: Ask{s.Text, s.Text}, Min: n, Max: math.MaxInt, Repeats: program}
		}
		if n < 2 || quantity("1", s.Text[t.End:]).Dimension != "" || s.after("measure-after", i+1) {
			continue
		}
		c := &Count{Ask: Ask{s.Text, s.Text}, Min: n, Max: n}
		first := i
		if end, ok := s.rule("range").At(s.tokens, i+1); ok && s.number(end) > n {
			c.Max, i = s.number(end), end
		}
		c.Listed = s.before("list-before", first) && !s.after("not-counted-after", i+1) || s.after("list-after", i+1)
		if !c.Listed && !s.before("count-before", first) && !s.after("count-after", i+1) {
			continue
		}
		switch {
		case s.before("at-most-before", first) || s.after("at-most-after", i+1):
			c.Min = 0
		case s.before("at-least-before", first) || s.after("at-least-after", i+1):
			c.Max = math.MaxInt
		case s.before("roughly-before", first):
			c.Min, c.Max = n*2/3, math.MaxInt
		}
		c.Files = s.has("file-each") || s.after("files-after", i+1)
		return c
	}
	return nil
}

// repeated finds the program in "run ./fuzz.sh 5 times", given the number's index.
func (s sentence) repeated(i, n int) string {
	if n < 2 || !s.after("times-after", i+1) || s.before("at-most-before", i) || s.moodOf("answer") != ordered || s.moodOf("change") == ordered {
		return ""
	}
	for _, t := range s.tokens {
		if t.Kind == prose.Code || t.Kind == prose.Name {
			return strings.ToLower(t.Text)
		}
	}
	return ""
}

// A Tally is a number in an agent's sentence: Done alone, or Done out of Total.
type Tally struct{ Done, Total int }

// Tallies reads the whole numbers of a sentence.
func Tallies(text string) []Tally {
	var tallies []Tally
	for _, s := range readSentences(text) {
		for i := 0; i < len(s.tokens); i++ {
			t := Tally{Done: s.number(i)}
			if t.Done == 0 {
				continue
			}
			if end, ok := s.rule("out-of").At(s.tokens, i+1); ok && s.number(end) > 0 {
				t.Total, i = s.number(end), end
				t.Done, t.Total = min(t.Done, t.Total), max(t.Done, t.Total)
			}
			tallies = append(tallies, t)
		}
	}
	return tallies
}
