package evidence

import (
	"fmt"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func TestALongPlanKeepsEveryItem(t *testing.T) {
	plan := "Implement this plan.\n"
	for i := range 40 {
		plan += fmt.Sprintf("## Step %d: part-%d\n%s\n```go\n%s```\n", i, i, strings.Repeat("Some background. ", 30), strings.Repeat("x := 1\n", 40))
	}
	l := ledger.Gather(&transcript.Conversation{Events: []transcript.Event{{Kind: transcript.User, Text: plan}, {Kind: transcript.Agent, Text: "Done."}}})
	packet := Packet(l, 8000, Options{})
	for i := range 40 {
		if !strings.Contains(packet, fmt.Sprintf("part-%d\n", i)) || Size(packet) > 8000 {
			t.Fatalf("step %d is lost, in %d bytes", i, Size(packet))
		}
	}
}
