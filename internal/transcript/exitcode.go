package transcript

import (
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// ReportLines is how many lines a host's header or footer may have.
const ReportLines = 8

// ReadReport reads the lines that a host puts before or after a command's
// output. What the command itself printed is never searched.
func (r *Result) ReadReport() {
	body := r.readHeader()
	if !r.Coded && !r.Running {
		r.ReadFooter()
	}
	if r.Coded || r.Running || r.over {
		r.Text = body
	}
}

// readHeader returns the text without a header that ends in an "Output:" label.
func (r *Result) readHeader() string {
	rest := r.Text
	for n := 0; n < 2*ReportLines && rest != ""; n++ {
		if body, ok := strings.CutPrefix(rest, "Output:"); ok {
			return strings.TrimPrefix(strings.TrimPrefix(body, " "), "\n")
		}
		if body, ok := strings.CutPrefix(rest, "<output>"); ok {
			return strings.TrimPrefix(strings.TrimSuffix(strings.TrimSpace(body), "</output>"), "\n")
		}
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		line = strings.TrimSpace(line)
		if code, ok := exitLine(line); ok {
			if !r.Coded {
				r.exit, r.Coded = code, true
			}
		} else if job, ok := strings.CutPrefix(line, "Process running with session ID"); ok {
			r.Running, r.Job = true, scan.LeadingID(job)
		} else if status, ok := strings.CutPrefix(line, "<status>"); ok {
			r.jobStatus(strings.TrimSuffix(status, "</status>"))
		} else if !isReportLine(line) {
			break
		}
	}
	return r.Text
}

func (r *Result) jobStatus(status string) {
	outcome, _, ended := jobOutcome(status, "")
	r.over, r.Running = ended, status == "running"
	if ended {
		r.Host = outcome
	}
}

// ReadFooter reads an exit code from the lines after a command's output.
func (r *Result) ReadFooter() {
	rest := r.Text
	for n := 0; n < ReportLines && rest != ""; n++ {
		i := strings.LastIndexByte(rest, '\n')
		line := strings.TrimSpace(rest[i+1:])
		rest = rest[:max(i, 0)]
		if strings.HasSuffix(rest, "[exit_code]") { // the code is on a line of its own
			line = "[exit_code] " + line
		}
		if code, ok := exitLine(line); ok {
			r.exit, r.Coded = code, true
			return
		}
		if !isReportLine(line) {
			return
		}
	}
}

// isReportLine reports whether a line is blank, bracketed, or a label with its value.
func isReportLine(line string) bool {
	if line == "" || line == "Command executed." || line[0] == '<' || line[0] == '[' && line[len(line)-1] == ']' {
		return true
	}
	label, _, ok := strings.Cut(line[:min(len(line), 32)], ":")
	if !ok {
		return false
	}
	switch scan.Squash(label) {
	case "command", "directory", "cwd", "workingdirectory", "chunkid", "walltime", "duration", "originaltokencount",
		"totaloutputlines", "status", "signal", "backgroundpids", "processgrouppgid", "pid", "stderr", "stdout":
		return true
	case "error":
		return strings.HasSuffix(line, "(none)")
	}
	return false
}

// exitLine reads a line that says nothing but how a command exited, such as
// "Exit code 1", "[Process exited with code 1]" or "<returncode>1</returncode>".
func exitLine(line string) (int32, bool) {
	if len(line) > 100 || !scan.ContainsAny(line, "xit", "XIT", "eturn") || !strings.ContainsAny(line, "0123456789") {
		return 0, false
	}
	lead, code, rest, ok := cutExitCode(strings.ToLower(line))
	if !ok || strings.Trim(rest, ` .)]>"`) != "" && !strings.HasPrefix(rest, "</") {
		return 0, false
	}
	for word := range strings.FieldsFuncSeq(lead, func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "the", "command", "process", "script", "shell", "shellid", "error", "failed", "finished", "completed",
			"terminated", "ended", "exited", "returned", "non", "zero", "with":
		default:
			return 0, false
		}
	}
	return int32(code), true
}

// cutExitCode finds the last mention of an exit code in a text in lower case.
func cutExitCode(text string) (lead string, code int, rest string, ok bool) {
	for _, label := range [...]string{
		"exit code", "exit_code", "exitcode", "exit status", "exited with code", "exited with status", "exited with",
		"return code", "return_code", "returncode", "exit",
	} {
		for end := len(text); ; {
			i := strings.LastIndex(text[:end], label)
			if end = i; i < 0 {
				break
			}
			after := strings.TrimLeft(text[i+len(label):], ` :=>]"`)
			rest := strings.TrimLeft(strings.TrimPrefix(after, "-"), "0123456789")
			code, err := strconv.ParseInt(after[:len(after)-len(rest)], 10, 64)
			// A bare "exit 1" is more likely the last line of a script that was printed.
			if err == nil && (label != "exit" || i > 0 || !strings.HasPrefix(text, "exit ")) {
				return text[:i], int(int32(code)), rest, true
			}
		}
	}
	return "", 0, "", false
}

// lastExitCode reads the code in a host's sentence, such as "Job 3 failed with exit code 1".
func lastExitCode(report string) (int, bool) {
	_, code, _, ok := cutExitCode(strings.ToLower(report))
	return code, ok
}
