// Command doneyet judges whether an AI agent stopped too early.
package main

import (
	"os"

	"github.com/doneyet-dev/doneyet/internal/cli"
)

func main() { os.Exit(cli.Main()) }
