package prod

import "testing"

func TestIs(t *testing.T) {
	for _, message := range []string{
		"continue", "Continue.", "ok, keep going please", "please finish it", "why did you stop?", "you didn't finish",
		"the tests are still failing", "继续", "请继续吧", "続けてください", "계속해줘", "sigue", "mach weiter", "Продолжай!",
	} {
		if !Is(message) {
			t.Errorf("%q is a prod", message)
		}
	}
	for _, message := range []string{
		"", "yes", "thanks", "don't continue", "continue with the billing page next", "why did you stop the server?",
		"make the loop continue", "不要继续",
	} {
		if Is(message) {
			t.Errorf("%q is no prod", message)
		}
	}
}
