package evidence

import (
	"fmt"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/ledger/ledgertest"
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

func TestAPlanInAFileComesBeforeOlderEdits(t *testing.T) {
	script := "user: Implement plan.md\nread: plan.md | "
	for i := range 40 {
		script += fmt.Sprintf(`- [ ] Implement the handler of widget%d with paging, sorting and checks of its input%d\n`, i, i)
	}
	for i := range 30 {
		script += fmt.Sprintf("\nwrite: w%d.go | %s", i, strings.Repeat(`x := 1\n`, 200))
	}
	packet := Packet(ledger.Gather(ledgertest.Script(t, script+"\nagent: Done.")), 14000, Options{Surroundings: true})
	if strings.Count(packet, "checks of its input") < 40 {
		t.Errorf("items were cut:\n%s", packet)
	}
}
