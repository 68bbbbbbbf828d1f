// Package triage scores how likely a stop is to be unfinished, so that a model
// is asked only where a call may pay. Its command, train, makes the weights.
package triage

import (
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
)

//go:embed weights.txt
var weightsFile string

// A Feature is one number that describes a stop.
type Feature struct {
	Name  string
	Value float64
}

// Features describes a stop, always by the same names in the same order.
func Features(l *ledger.Ledger, gaps []*check.Gap) []Feature {
	size := func(n int) float64 { return math.Log1p(float64(n)) }
	flag := func(b bool) float64 {
		if b {
			return 1
		}
		return 0
	}
	asked := 0
	for _, e := range l.Request {
		asked += len(e.Text) + len(e.Expansion)
	}
	return []Feature{
		{"bias", 1},
		{"steps", size(len(l.Work.Actions))},
		{"edits", size(len(l.Work.Changes))},
		{"request-length", size(asked / 50)},
		{"reply-length", size(len(l.LastText) / 50)},
		{"parts", size(len(l.Asked.Parts))},
		{"orders-a-change", flag(l.Asked.Change)},
		{"follows-a-plan", flag(l.IsPlan() || l.Asked.Has(request.Follows))},
		{"amended", flag(len(l.Request) > 1)},
		{"finding", flag(len(gaps) > 0)},
		{"speaks-of-open-work", flag(l.Says(read.Admits|read.Defers|read.HandsBack|read.Reluctant|read.Stubbed|read.Announces) != nil)},
		{"sounds-mid-turn", l.Last.MidTurn},
		{"open-item", flag(slices.ContainsFunc(l.Items, func(i ledger.Item) bool { return i.State == ledger.Open }))},
	}
}

var weights = sync.OnceValue(func() map[string]float64 {
	w := map[string]float64{}
	for line := range strings.Lines(weightsFile) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if weight, err := strconv.ParseFloat(value, 64); err == nil {
			w[name] = weight
		}
	}
	return w
})

// Certain reports whether a stop is always worth a call: a check has a suspicion
// to confirm, or work was done with nobody watching.
func Certain(l *ledger.Ledger, gaps []*check.Gap) bool {
	suspected := slices.ContainsFunc(gaps, func(g *check.Gap) bool { return g.Trust != check.Faint })
	return suspected || l.Conversation.Unattended && l.WorkedAfter(-1)
}

// WorthAsking reports whether a stop is among the likelier to be unfinished.
func WorthAsking(l *ledger.Ledger, gaps []*check.Gap) bool {
	if Certain(l, gaps) {
		return true
	}
	score := 0.0
	for _, f := range Features(l, gaps) {
		score += f.Value * weights()[f.Name]
	}
	return score > 0
}
