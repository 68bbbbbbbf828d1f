package drive

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestWhichFaultsAreWaitedOutAndForHowLong(t *testing.T) {
	now := time.Date(2026, time.December, 31, 22, 0, 0, 0, time.UTC)
	const never = 0
	for words, want := range map[string]time.Duration{
		"API Error: Request rejected (429) · Rate limited":                  firstBackoff,
		"exceeded retry limit, last status: 429 Too Many Requests":          firstBackoff,
		"API Error: 529 Overloaded":                                         firstBackoff,
		"API Error: Connection closed mid-response.":                        firstBackoff,
		"stream disconnected before completion":                             firstBackoff,
		"You exceeded your current quota. Please retry in 34.5s.":           34500 * time.Millisecond,
		"You've hit your usage limit. Try again in 1 day 2 hours 5 minutes": 26*time.Hour + 5*time.Minute,
		"Your quota will reset after 2h3m4s.":                               2*time.Hour + 3*time.Minute + 4*time.Second,
		"You've hit your limit · resets 3am (UTC)":                          5 * time.Hour,
		"You've hit your limit · resets 7:30am (Asia/Tokyo)":                30 * time.Minute,
		"You've hit your limit · resets 10pm (UTC)":                         firstBackoff,
		"You've hit your weekly limit · resets Jan 2, 10pm (UTC)":           48 * time.Hour,
		"You've hit your usage limit. Try again at 11:15 PM.":               75 * time.Minute,
		"Usage limit. Try again at Jan 1st, 2027 1:00 AM.":                  3 * time.Hour,
		"Claude AI usage limit reached|1798758000":                          time.Hour,
		"You've hit your limit · resets 3am (Nowhere/Land)":                 never,
		"You've hit your usage limit. Try again later.":                     never,
		"API Error: 429 insufficient_quota":                                 never,
		"API Error: 401 Invalid authentication credentials":                 never,
		"SyntaxError at line 429":                                           never,
	} {
		if got, passes := waitAfter(words, 1, now); passes != (want != never) || passes && got != want {
			t.Errorf("%q: got %s, %v, want %s", words, got, passes, want)
		}
	}
	for times, want := range map[int]time.Duration{3: 4 * firstBackoff, 100: maxBackoff} {
		if got, _ := waitAfter("Overloaded", times, now); got != want {
			t.Errorf("fault %d: got %s, want %s", times, got, want)
		}
	}
}
