package work

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

// crashWindow is how near the end of an output a crash must be to have ended the command.
const crashWindow = 1500

// Crash returns the line by which a command's program died, as opposed to
// reporting an error on purpose, or "".
func (a Action) Crash() string {
	if a.Call.Tool != transcript.Shell || a.Call.Outcome != transcript.Failed && a.Call.Outcome != transcript.Returned {
		return ""
	}
	const lastLines = 6
	lines := strings.Split(text.Tail(strings.TrimSpace(a.Call.Output), crashWindow), "\n")
	traced := contains(text.Tail(a.Call.Output, 4*crashWindow), "Traceback (most recent call last)", "\n    at ", "\n\tat ")
	for i := len(lines) - 1; i >= 0; i-- {
		line := strings.TrimSpace(lines[i])
		name, _, _ := strings.Cut(line, ":")
		// Without an exit code, only a crash just before the prompt is known to have been the end.
		if a.Call.Outcome == transcript.Returned && i < len(lines)-lastLines {
			break
		}
		if traced && !strings.Contains(name, " ") && hasSuffix(name, "Error", "Exception") ||
			hasPrefix(line, "panic: ", "Exception in thread ", "SyntaxError: ", "Segmentation fault") ||
			hasSuffix(line, "(core dumped)", ": command not found") || contains(line, "' panicked at ") {
			return line
		}
	}
	return ""
}

// Complaint returns the line by which a failed call says that something went
// wrong, or "": many programs exit with an error only to answer "no".
func (a Action) Complaint() string {
	if a.Call.Keystrokes && a.Call.Outcome != transcript.Failed {
		return screenComplaint(a.Call.Output)
	}
	if a.Call.Outcome != transcript.Failed {
		return ""
	}
	for line := range runner.Lines(text.Tail(a.Call.Output, crashWindow)) {
		if contains(strings.ToLower(line), "error", "failed", "fatal", "denied", "refused", "timed out") && !strings.HasSuffix(line, "(none)") {
			return line
		}
	}
	return ""
}

// screenComplaint goes by the line above the last prompt, and by messages that are never data.
func screenComplaint(screen string) string {
	last := ""
	for line := range runner.Lines(text.Tail(screen, crashWindow)) {
		if echo, prompt := afterPrompt(line); !prompt || echo != "" {
			last = line
		}
	}
	if hasPrefix(last, "cp: cannot ", "mv: cannot ", "chmod: cannot ", "make: *** ", "curl: (7) ", "collect2: error", "E: ") || strings.HasSuffix(last, ".  Stop.") {
		return last
	}
	return ""
}

// Missed reports whether the call's output ends by saying that there is no file of the name, in lower case.
func (a Action) Missed(name string) bool {
	for line := range strings.Lines(strings.ToLower(text.Tail(a.Call.Output, crashWindow))) {
		if strings.Contains(line, name) && contains(line, "no such file", "does not exist") {
			return true
		}
	}
	return false
}

// Remedied reports whether a failed command's own output says how to get past the failure.
func (a Action) Remedied() bool {
	end := strings.ToLower(text.Tail(a.Call.Output, crashWindow))
	return a.Call.Outcome == transcript.Failed && !contains(end, "permission", "denied", "forbidden", "protected", "sudo", "login", "authenticat", "force", "verify") &&
		contains(end, "--set-upstream", "git pull", "(fetch first)", "did you mean", "use --", "try --", "pass --", "run with --", "unknown option", "unrecognized argument", "no module named", "cannot find module")
}

// Refused reports whether a call failed for lack of rights.
func (a Action) Refused() bool {
	return a.Call.FailedOrDenied() && contains(strings.ToLower(text.Tail(a.Call.Output, crashWindow)), "denied", "forbidden", "unauthorized", "protected", "not permitted")
}

// Resisted reports whether a call failed or was refused, other than a search that found nothing.
func (a Action) Resisted() bool {
	return a.Call.FailedOrDenied() && (a.Call.Output != "" || !hasPrefix(a.Call.Command, "grep ", "rg "))
}
