package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableColor asks the console to interpret colour codes, which old ones can't.
func enableColor(f *os.File) bool {
	console := windows.Handle(f.Fd())
	var mode uint32
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
