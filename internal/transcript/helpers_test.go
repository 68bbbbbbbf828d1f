package transcript_test

import (
	"path"

	"github.com/google/go-cmp/cmp"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
)

// ignorePlaces compares what was said and done, wherever it lies in the file.
var ignorePlaces = cmp.FilterPath(func(p cmp.Path) bool {
	last := path.Ext(p.Last().String())
	return last == ".Pos" || last == ".ResultPos" || last == ".Size" || last == ".Earlier"
}, cmp.Ignore())

var (
	lastTurn    = hoststest.LastTurn()
	outline     = hoststest.Outline
	stateOf     = hoststest.State
	texts       = hoststest.Texts
	calls       = hoststest.Calls
	parse       = hoststest.Parse
	parseWith   = hoststest.ParseWith
	sample      = hoststest.Read
	sampleNames = hoststest.Sessions
	quoted      = hoststest.Quoted
	equal       = hoststest.Equal
	lines       = hoststest.Lines
	replay      = hoststest.Replay
)
