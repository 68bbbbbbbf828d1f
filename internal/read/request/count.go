package request

import (
	"math"
	"slices"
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
func (s *sentence) number(i int) int {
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

// maxCount keeps years and ports from being taken for counts.
const maxCount = 1000

// addNumber adds a count or a bar.
func (r *Request) addNumber(s *sentence, m mention, acts Want) {
	ask, n := Ask{Name: s.Text, Quote: s.Text}, s.number(m.at)
	switch {
	case m.role.any(bar):
		if acts&(asks|orders) != asks {
			r.Bars = append(r.Bars, Bar{Ask{Name: strings.TrimRight(s.Text, ".。"), Quote: s.Text}, s.quantity(m.at), m.role.any(atMost)})
		}
	case r.Count != nil || n < 2 || n > maxCount || s.quantity(m.at).Dimension != "":
	case !acts.any(sets) && !s.mayOrder(acts):
	case m.role.any(repeats):
		isProgram := func(t prose.Token) bool { return t.Kind == prose.Code || t.Kind == prose.Name }
		if i := slices.IndexFunc(s.tokens, isProgram); i >= 0 && !m.role.any(atMost) {
			r.Count = &Count{Ask: ask, Min: n, Max: math.MaxInt, Repeats: strings.ToLower(s.tokens[i].Text)}
		}
	case m.role.any(ideas | pieces | files):
		r.Count = &Count{Ask: ask, Min: n, Max: s.number(m.end - 1), Listed: m.role.any(ideas), Files: m.role.any(files)}
		switch {
		case m.role.any(atMost):
			r.Count.Min = 0
		case m.role.any(atLeast):
			r.Count.Max = math.MaxInt
		case m.role.any(roughly):
			r.Count.Min, r.Count.Max = n*2/3, math.MaxInt
		}
	}
}

// A Tally is a number in an agent's sentence: Done alone, or Done out of Total.
type Tally struct{ Done, Total int }

// Tallies reads the whole numbers of a sentence.
func Tallies(text string) []Tally { return (&sentence{tokens: prose.Tokenize(text)}).tallies() }

func (s *sentence) tallies() []Tally {
	var tallies []Tally
	for i := 0; i < len(s.tokens); i++ {
		t := Tally{Done: s.number(i)}
		if t.Done == 0 {
			continue
		}
		if total := s.totalAfter(i); total > 0 {
			t.Done, t.Total, i = min(t.Done, s.number(total)), max(t.Done, s.number(total)), total
		}
		tallies = append(tallies, t)
	}
	return tallies
}

// totalAfter is the index of the 8 in "3 files out of the 8", given that of the 3, or 0.
func (s *sentence) totalAfter(i int) int {
	const reach = 4
	linked := false
	for j := i + 1; j <= i+reach+1 && j < len(s.tokens) && !s.tokens[j].EndsClause(); j++ {
		c := classOf(&s.tokens[j])
		switch {
		case s.number(j) > 0 && linked:
			return j
		case c&outOf != 0:
			linked = true
		case s.number(j) > 0 || j > i+1 && c&article == 0 && !syllabic(s.tokens[j]):
			return 0
		}
	}
	return 0
}
