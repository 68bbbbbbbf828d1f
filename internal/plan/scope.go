package plan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Scope is how far a request narrows a plan.
type Scope uint8

// The scopes.
const (
	Whole Scope = iota
	Part
	// Unclear means that the request names a part that the plan doesn't have, or one that cannot be told.
	Unclear
)

const (
	through = `-|–|—|~|～|〜|\.\.|to|through|thru|bis|à|hasta|até|到|至|から|부터`
	also    = `, and|,|and|&|\+|、|，|und|et|y|e|и|と|和|与|與`
)

// Each pattern is compiled only once a request may match it, which few do.
var (
	reference     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(referencePattern()) })
	nextReference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:(` + through + `)|` + also + `)\s*` + referencePattern())
	})
	countOfItems = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(first|next|top|one|single|highest.priority)\s+(?:(\d+|two|three|four|five)\s+)?` +
			`(?:(?:open|unchecked|unticked|pending|remaining|incomplete|unfinished|user)\s+)?(` + unitWords() + `|todo|box|one|thing)`)
	})
	clauseEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[.,;:!?](?:\s|$)|[\n。，；(]| but | then | - | — `)
	})
)

func referencePattern() string {
	return `(?:(?i:(` + unitWords() + `)(?:e?s)?) ?#?(` + numberPattern + `|[A-Z])\b|\b([A-Za-z]{1,4})-?(\d{1,4}(?:\.\d{1,3})*)\b|(\d{1,3}) ?(步|阶段|階段|단계)|(?:#|\b)(` + numberPattern + `)\b)`
}

// findReference tries the pattern only around digits and closing capitals, since every reference has one.
func findReference(s string) []int {
	const reach = 24 // bytes
	isWordByte := func(c byte) bool {
		return c == '_' || c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
	}
	for i := range len(s) {
		c := s[i]
		// The end of "API" is no reference. "PhaseB" may be one.
		closes := (i+1 == len(s) || !isWordByte(s[i+1])) && (i == 0 || s[i-1] < 'A' || s[i-1] > 'Z')
		if '0' <= c && c <= '9' && (i == 0 || s[i-1] < '0' || s[i-1] > '9') || 'A' <= c && c <= 'Z' && closes {
			skip := max(0, strings.LastIndexByte(s[:max(0, i-reach)], ' '))
			if found := reference().FindStringIndex(s[skip:min(len(s), i+reach)]); found != nil && skip+found[0] <= i {
				return []int{skip + found[0], skip + found[1]}
			}
		}
	}
	return nil
}

// Within returns the items that a request asks for, such as "phase 2",
// "T001-T010", "all but step 4" or "the next task".
func (p Plan) Within(request string) (Plan, Scope) {
	for _, path := range Paths(request) {
		request = strings.ReplaceAll(request, path, "")
	}
	if picksVaguely(request) {
		return nil, Unclear
	}
	var wanted, unwanted []span
	wantedAt := 0
	for at := 0; at < len(request); {
		found := findReference(request[at:])
		if found == nil {
			break
		}
		start := at + found[0]
		spans, length, known := p.spansAt(request[start:])
		at = start + length
		if known && len(spans) == 0 {
			continue
		}
		before, after := clauseAround(request, start, at)
		switch {
		case setsAside(before, after):
			unwanted = append(unwanted, spans...)
		case !known:
			return nil, Unclear
		case len(wanted) > 0 && strings.Contains(request[wantedAt:start], ". "):
			// A later sentence is as likely to say what comes afterwards.
		case endsWith(before, "up to|until|through|stop after|stop at") || beginsWith(after, "まで|까지"):
			wanted = append(wanted, span{0, spans[0].last})
		case length == found[1]-found[0] && (endsWith(before, "from|resume at") || beginsWith(after, "onward|から|부터")):
			wanted = append(wanted, span{spans[0].first, len(p) - 1})
		default:
			wanted, wantedAt = append(wanted, spans...), start
		}
	}
	if len(wanted) == 0 {
		wanted = p.counted(request)
	}
	if len(wanted)+len(unwanted) == 0 {
		return p, Whole
	}
	var chosen Plan
	for i, it := range p {
		covers := func(s span) bool { return s.first <= i && i <= s.last }
		if (len(wanted) == 0 || slices.ContainsFunc(wanted, covers)) && !slices.ContainsFunc(unwanted, covers) {
			chosen = append(chosen, it)
		}
	}
	return chosen, Part
}

const longestReference = 64 // bytes

// A span is a run of items, by their indexes.
type span struct{ first, last int }

// spansAt reads the references with which s begins, as in "steps 1-3 and 5".
// A number that refers to nothing, such as a version, gives no span.
func (p Plan) spansAt(s string) (spans []span, length int, known bool) {
	m := reference().FindStringSubmatch(s[:min(len(s), longestReference)])
	if m == nil {
		return nil, 1, true
	}
	l, length := referenceIn(m[1:]), len(m[0])
	first, found := p.find(l)
	if l.unit == "" && !strings.Contains(l.number, ".") && s[0] != '#' && !nextReference().MatchString(s[length:]) || !found {
		return nil, length, !l.spelledOut()
	}
	spans = []span{first}
	for {
		m := nextReference().FindStringSubmatch(s[length:])
		if m == nil {
			return spans, length, true
		}
		next := referenceIn(m[2:])
		if next.unit == "" {
			next.unit = l.unit
		}
		other, found := p.find(next)
		switch {
		case !found && m[1] != "":
			spans[len(spans)-1].last = len(p) - 1
		case !found || m[1] == "" && next.unit != l.unit:
			return spans, length, true
		case m[1] != "":
			spans[len(spans)-1].last = other.last
		default:
			spans = append(spans, other)
		}
		length += len(m[0])
	}
}

func referenceIn(m []string) label {
	return label{unit: unitNamed(m[0] + m[2] + m[5]), number: normalNumber(m[1] + m[3] + m[4] + m[6])}
}

// find returns the items that a label covers. "Task 3" is also "T003", and failing that the outermost "3.".
func (p Plan) find(l label) (span, bool) {
	names := []string{l.unit}
	if l.spelledOut() {
		names = append(names, l.unit[:1], "")
	}
	if l.unit == "story" {
		names = append(names, "us")
	}
	if l.unit == "" || l.unit == "item" || l.unit == "task" || l.unit == "step" {
		names = append(names, "step", "task", "t")
	}
	for _, unit := range names {
		for depth := range maxNesting {
			has := func(it Item) bool {
				return depth < len(it.labels) && it.labels[depth].unit == unit && it.labels[depth].isWithin(l.number)
			}
			if s, ok := p.run(has); ok {
				return s, true
			}
		}
	}
	return span{}, false
}

func (l label) isWithin(number string) bool {
	return l.number == number || strings.HasPrefix(l.number, number+".")
}

// run returns the first run of items that have something.
func (p Plan) run(has func(Item) bool) (span, bool) {
	first := slices.IndexFunc(p, has)
	if first < 0 {
		return span{}, false
	}
	last := first
	for last+1 < len(p) && has(p[last+1]) {
		last++
	}
	return span{first, last}, true
}

// CountsItems reports whether a request is for a number of items, as "the next task"
// and "the first two phases" are. "One task at a time" only sets the pace.
func CountsItems(request string) bool {
	request = strings.ToLower(request)
	paces := mentions(request, "at a time|one by one|on to the next|move to the next|until all|until every|starting with")
	return !paces && mentions(request, "first|next|top|one|single|highest") && countOfItems().MatchString(request)
}

// counted returns as many of the first open items as a request is for.
func (p Plan) counted(request string) []span {
	if !CountsItems(request) {
		return nil
	}
	m := countOfItems().FindStringSubmatch(request)
	count, err := strconv.Atoi(m[2])
	if err != nil {
		count = 1 + max(0, slices.Index([]string{"", "two", "three", "four", "five"}, strings.ToLower(m[2])))
	}
	var spans []span
	for i := 0; i < len(p) && len(spans) < count; i++ {
		it := p[i]
		if it.Role != Step || it.State == Done || !it.Required() {
			continue
		}
		s := span{i, i}
		if at := slices.IndexFunc(it.labels, func(l label) bool { return l.unit == unitNamed(m[3]) }); at >= 0 {
			s, _ = p.run(func(other Item) bool {
				return len(other.labels) > at && slices.Equal(other.labels[:at+1], it.labels[:at+1])
			})
		}
		spans, i = append(spans, s), max(i, s.last)
	}
	return spans
}

// clauseAround returns the words of a clause before and after a part of it, in lower case.
func clauseAround(s string, start, end int) (before, after string) {
	const reach = 80
	clauses := clauseEnd().Split(s[max(0, start-reach):start], -1)
	before, after = clauses[len(clauses)-1], clauseEnd().Split(s[end:min(len(s), end+reach)], 2)[0]
	if strings.HasSuffix(s[:start], " but ") {
		before = "except"
	}
	return strings.ToLower(strings.TrimSpace(before)), strings.ToLower(strings.TrimSpace(after))
}

func setsAside(before, after string) bool {
	return mentions(" "+before+" ", " skip| except| not |n't | dont | without | leave | ignore | exclud| already | i did | i'll | i will | außer | ohne | sauf | excepto | кроме |跳过|跳過|除了|不要") ||
		mentions(after, "is done|are done|already|is finished|is complete|are complete|can wait|later|is mine|is optional|以外|は不要|は完了|済み|已完成|제외|빼고")
}

// picksVaguely reports whether a request is for "the backend part of" a plan, or leaves out "the last step" or "the rest".
func picksVaguely(request string) bool {
	request = strings.ToLower(request)
	for place := range strings.SplitSeq("the last|the final|the first|the rest|the other", "|") {
		if at := strings.Index(request, place); at >= 0 && setsAside(clauseAround(request, at, at+len(place))) {
			return true
		}
	}
	return mentions(strings.NewReplacer("every part", "", "each part", "", "all parts", "").Replace(request), " part of | parts of | half of | side of ")
}
