// Command doneyet judges whether an AI agent stopped too early.
package main

import (
	"os"
	"runtime/debug"

	"github.com/doneyet-dev/doneyet/internal/cli"
)

// memoryTarget makes the collector work harder rather than let a huge turn double the heap.
const memoryTarget = 240 << 20

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryTarget)
	}
	os.Exit(cli.Main())
}
