package drive

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	firstBackoff = 2 * time.Second
	maxBackoff   = 5 * time.Minute
	// With no time limit, these bound the faults in a row and the wait for a reset.
	maxRetries   = 8
	maxResetWait = 6 * time.Hour
	// justReset is how long after a reset time a host may still report it.
	justReset = 15 * time.Minute
)

// resumeStep follows a fault that struck before any nudge was sent.
const resumeStep = "An error of the model's provider cut the last turn short. Carry on with the request from where that turn stopped."

var faultPatterns = sync.OnceValue(func() (p struct{ passing, final, epoch, delay, amount, clock *regexp.Regexp }) {
	p.passing = regexp.MustCompile(`(?:error|status|code|http|rejected)\W{0,4}(?:408|429|50[0234]|529)\b|too many requests|rate.?limit|overloaded|` +
		`high demand|at capacity|internal server error|service unavailable|bad gateway|resource_exhausted|` +
		`connection (?:error|failed|reset|closed|refused|dropped|lost|was)|econn|etimedout|socket hang up|fetch failed|unable to connect|` +
		`stream (?:disconnected|idle timeout)|request timed out|error sending request`)
	p.final = regexp.MustCompile(`insufficient.quota|exceeded your current quota|spend.limit|credit balance|usage.limit|hit your \w* ?limit|extra usage`)
	p.epoch = regexp.MustCompile(`limit reached\|(\d{10})\b`)
	p.delay = regexp.MustCompile(`(?:again|retry|resets?) (?:in|after) ((?:[\d.]+ ?[a-z]+,? ?(?:and )?)+)`)
	p.amount = regexp.MustCompile(`([\d.]+) ?(ms|[dhms])`)
	p.clock = regexp.MustCompile(`(?i)(?:resets?|again) (?:at |on )?(?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,? (?:\d{4},? )?(?:at )?)?` +
		`(\d\d?)(?::(\d\d))? ?([ap]m)(?: \(([\w/+-]+)\))?`)
	return p
})

// waitAfter says how long to wait after the host reported a fault in these
// words, for the given time in a row. It reports false if waiting won't help.
func waitAfter(words string, times int, now time.Time) (time.Duration, bool) {
	backoff := min(maxBackoff, firstBackoff<<min(times-1, 10))
	if reset, ok := resetTime(words, now); ok {
		return max(backoff, reset.Sub(now)), true
	}
	lower := strings.ToLower(words)
	return backoff, faultPatterns().passing.MatchString(lower) && !faultPatterns().final.MatchString(lower)
}

func resetTime(words string, now time.Time) (time.Time, bool) {
	p, lower := faultPatterns(), strings.ToLower(words)
	if m := p.epoch.FindStringSubmatch(lower); m != nil {
		return time.Unix(int64(number(m[1])), 0), true
	}
	if m := p.delay.FindStringSubmatch(lower); m != nil {
		units := map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second, "ms": time.Millisecond}
		reset := now
		for _, amount := range p.amount.FindAllStringSubmatch(m[1], -1) {
			reset = reset.Add(time.Duration(number(amount[1]) * float64(units[amount[2]])))
		}
		return reset, reset.After(now)
	}
	if m := p.clock.FindStringSubmatch(words); m != nil {
		return onTheClock(m[1], m[2], m[3]+":"+cmp.Or(m[4], "00")+strings.ToUpper(m[5]), m[6], now)
	}
	return time.Time{}, false
}

// onTheClock returns the next such time. The month, day and zone may be empty.
func onTheClock(month, day, clock, zone string, now time.Time) (time.Time, bool) {
	if zone != "" {
		location, err := time.LoadLocation(zone)
		if err != nil {
			return time.Time{}, false
		}
		now = now.In(location)
	}
	earliest := now.Add(-justReset)
	date := earliest.Format("Jan 2")
	if month != "" {
		date = month + " " + day
	}
	reset, err := time.ParseInLocation("2006 Jan 2 3:04PM", earliest.Format("2006 ")+date+" "+clock, now.Location())
	switch {
	case !reset.Before(earliest):
	case month != "":
		reset = reset.AddDate(1, 0, 0)
	default:
		reset = reset.AddDate(0, 0, 1)
	}
	return reset, err == nil
}

func number(digits string) float64 {
	n, _ := strconv.ParseFloat(digits, 64) // anything else counts as 0
	return n
}

// A tail keeps the end of what is written to it.
type tail struct{ end []byte }

func (t *tail) Write(p []byte) (int, error) {
	const size = 2 << 10
	t.end = append(t.end, p[max(0, len(p)-size):]...)
	t.end = t.end[max(0, len(t.end)-size):]
	return len(p), nil
}

// lastLines leaves out what came before, which may be a tool's output.
func (t *tail) lastLines() string {
	lines := strings.Split(strings.TrimSpace(string(t.end)), "\n")
	return strings.Join(lines[max(0, len(lines)-3):], "\n")
}
