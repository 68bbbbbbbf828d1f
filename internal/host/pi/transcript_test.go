package pi_test

import (
	"fmt"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func TestPiFollowsTheLiveBranch(t *testing.T) {
	row := func(id, parent, role, text string) string {
		return fmt.Sprintf(`{"type":"message","id":%q,"parentId":%q,"message":{"role":%q,"content":%q}}`, id, parent, role, text)
	}
	c := hoststest.Parse(t, hoststest.Lines(`{"type":"session","id":"s","cwd":"/a"}`, row("a", "", "user", "Fix it."), row("b", "a", "assistant", "Dead."),
		row("c", "a", "assistant", "Live.")))
	hoststest.Equal(t, hoststest.Texts(c, transcript.Agent), []string{"Live."})
}

func TestPiTurnThatEndsInSilence(t *testing.T) {
	data := hoststest.Lines(`{"type":"message","message":{"role":"toolResult","content":"ok"}}`,
		`{"type":"message","message":{"role":"assistant","content":[],"stopReason":"stop"}}`,
		`{"type":"message","message":{"role":"user","content":"Next."}}`)
	hoststest.Equal(t, hoststest.Outline(hoststest.Parse(t, data), true), "user")
	hoststest.Equal(t, hoststest.Replay(t, []byte(data), hoststest.LastTurn())[0].Next, "Next.")
}

func TestSamples(t *testing.T) {
	hoststest.CheckOutlines(t, "pi", map[string]string{
		"errors":              "user edit:failed edit:ok shell:failed nudge agent",
		"failing-test":        "user think agent edit:ok shell:failed(1) agent",
		"interactive":         "user agent nudge agent user agent shell:denied interrupt user agent interrupt summary | interrupted",
		"sent-back":           "user think agent edit:ok shell:failed(1) agent nudge edit:ok shell:ok agent",
		"sent-back-agent-end": "user agent nudge agent nudge agent",
	})
}
