package memo

import (
	"strconv"
	"strings"
	"testing"
)

func TestATextInUseIsWorkedOutOnceAndOthersAreForgotten(t *testing.T) {
	var r Recent[string]
	computed := map[string]int{}
	get := func(text string) {
		got := r.Get(text, func(s string) string {
			computed[s]++
			return s + "!"
		})
		if got != text+"!" {
			t.Fatalf("Get(%q) = %q", text, got)
		}
	}
	huge := strings.Repeat("x", generationBytes+1)
	get("once")
	get(huge)
	get(huge)
	for n := range 3 * generationBytes / entryBytes {
		get("often")
		get(strconv.Itoa(n))
	}
	get("once")
	if computed["often"] != 1 || computed["once"] != 2 || computed[huge] != 2 {
		t.Errorf("computed often %d, once %d and huge %d times; want 1, 2 and 2", computed["often"], computed["once"], computed[huge])
	}
}
