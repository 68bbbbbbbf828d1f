// Command doneyet judges whether an AI agent stopped too early.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/doneyet-dev/doneyet/internal/cli"
)

// memoryTarget makes the collector work harder rather than let a huge turn double the heap.
const memoryTarget = 240 << 20

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryTarget)
	}
	if os.Getenv("GOGC") == "" {
		delayFirstCollection()
	}
	growStack(0)
	os.Exit(cli.Main())
}

// delayFirstCollection lets most stops end without collecting garbage at all.
func delayFirstCollection() {
	const first, usual = 250, 100 // percent
	debug.SetGCPercent(first)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		if set := debug.SetGCPercent(usual); set != first {
			debug.SetGCPercent(set) // a command has chosen its own
		}
	}, struct{}{})
}

// growStack takes the stack to the size that a stop needs while it is nearly
// empty. Doubling it several times later, when it is deep, costs 2% of a stop.
//
//go:noinline
func growStack(i int) byte {
	var frame [24 << 10]byte
	frame[i] = 1
	return frame[len(frame)-1-i]
}
