package check

import (
	"os"
	"strings"
	"testing"
)

func TestTheManualHasEachChecksDoc(t *testing.T) {
	page, err := os.ReadFile("../../docs/checks.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range All() {
		if row := "| `" + c.Name + "` | " + c.Doc + " |"; !strings.Contains(string(page), row) {
			t.Errorf("docs/checks.md lacks this row:\n%s", row)
		}
	}
}
