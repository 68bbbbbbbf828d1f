package transcript

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

// A result is what came back from a call. Which of its signs count depends on
// the tool, which is not known until the two are paired: a file that reads
// "Exit code 1" has not failed to be read.
type result struct {
	text string
	// job is the background work that the call started.
	job string
	// words is what the user said through the tool: an answer, or why they rejected the call.
	words string
	exit  int32
	// host is the host's own verdict, where it records one beside the text.
	host Outcome

	coded     bool // exit is set
	wrapped   bool // and it came in an envelope, not from a screen
	running   bool // the text says that the work goes on
	wakes     bool // and that its end will restart the agent
	over      bool // the job that was polled has ended
	refused   bool // the text is a host's refusal
	byUser    bool // at the user's word
	complains bool // the text opens like an error
	confirms  bool // the text opens like a success
}

// result adds a call's result, read in every usual way. A format sets on it what
// the host records beside the text.
func (d *decoder) result(id key, content value) *result {
	r := resultOf(content)
	d.add(item{id: id, result: r})
	return r
}

func resultOf(content value) *result {
	r := &result{}
	content = onlyPart(content)
	if inner := content.Embedded(); inner.IsObject() && r.readEnvelope(inner) {
		return r
	}
	if r.text = textOf(content, textLimit); r.text == "" && (content.IsObject() || content.IsArray() && !content.First().Get("type").Exists()) {
		r.text = content.Compact(textLimit)
	}
	r.readText()
	return r
}

// flag takes in a host's is_error, which may be missing.
func (r *result) flag(isError value) {
	switch {
	case isError.True():
		r.host = Failed
		r.readRejection()
	case isError.False():
		r.host = Succeeded
	}
}

// exited takes in an exit code that the host records beside the text, which may be missing.
func (r *result) exited(code value) {
	if n, ok := code.Int(); ok {
		r.exit, r.coded, r.running = int32(n), true, false
	}
}

// readEnvelope reads a result in JSON, and reports whether it was a command's.
func (r *result) readEnvelope(v value) bool {
	var parts []string
	for _, name := range [...]string{"output", "aggregated_output", "output_head", "output_tail", "stdout", "stderr"} {
		if part := textOf(v.Get(name), textLimit); part != "" {
			parts = append(parts, part)
		}
	}
	hasOutput := v.Any("output", "stdout", "stderr").Exists()
	for _, holder := range [...]value{v, v.Get("metadata"), v.Get("outcome")} {
		r.exited(holder.Any("exit_code", "exitCode", "returncode", "return_code", "exit_status", "exit"))
	}
	if !r.coded && hasOutput {
		r.exited(v.Any("code", "rc"))
	}
	if job := v.Get("session_id"); !r.coded && hasOutput && job.Exists() {
		r.running, r.job = true, job.Text(labelLimit)
	}
	problem, status := v.Any("error", "exception_info"), v.Get("status")
	r.complains = problem.IsObject() || problem.True() || problem.IsString() && len(problem.Scalar()) > 0 ||
		v.Any("success", "ok").False() || v.Any("is_error", "isError").True() || status.Is("error") || status.Is("failed")
	r.confirms = v.Any("success", "ok").True() || status.Is("success") || status.Is("ok")
	if !r.coded && !r.running && !v.Any("stdout", "stderr").Exists() {
		return false
	}
	if len(parts) == 0 {
		parts = append(parts, textOf(v.Any("result", "content", "error", "exception_info"), textLimit))
	}
	r.text, r.wrapped = rawjson.Ends(strings.Join(parts, "\n"), textLimit), true
	return true
}

// readText looks for a host's words at the two ends of the text.
func (r *result) readText() {
	line := strings.TrimPrefix(firstLine(strings.TrimLeft(r.text, " \n")), "<tool_use_error>")
	start := strings.ToLower(line[:min(len(line), 160)])
	r.readLaunch(start)
	r.readReport()
	r.refused = isRefusal(start)
	r.complains = r.complains || strings.HasPrefix(r.text, "<tool_use_error>") || strings.HasSuffix(r.text, " isError=True") ||
		hasAnyPrefix(start, "error:", "error ", "[error]", "failed to ", "failed:", "could not ", "cannot ", "unable to ",
			"traceback (most", "exception:", "apply_patch verification failed", "invalid ", "permission denied",
			"enoent", "eacces", "string to replace not found", "file has not been read", "no replacement was performed")
	r.confirms = r.confirms || len(r.text) < textLimit/2 && !r.complains &&
		containsAny(start, "success", "has been updated", "has been edited", "created", "wrote ")
}

func isRefusal(start string) bool {
	start = strings.TrimPrefix(start, "error: ")
	return hasAnyPrefix(start, "the user doesn't want to", "the user denied", "the user rejected", "the user declined",
		"user rejected", "user denied", "user declined", "[request interrupted by user", "aborted by user",
		"permission to use ", "permission for this action", "claude requested permissions", "no such tool available",
		"this command requires approval", "unsupported call:", "tool execution denied", "tool call denied",
		"tool call rejected", "exec command rejected", "patch rejected", "pretooluse:", "hook pretooluse:") ||
		strings.HasPrefix(start, "exec_command failed") && strings.Contains(start, "rejected(")
}

// readRejection reads Claude Code's report that the user turned a call down. It
// needs the host's error flag, since any file could hold the same words.
func (r *result) readRejection() {
	if r.byUser = strings.HasPrefix(r.text, "The user doesn't want to"); !r.byUser {
		return
	}
	_, words, _ := strings.Cut(r.text, "To tell you how to proceed, the user said:")
	words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
	if words = strings.TrimSpace(words); !strings.HasPrefix(words, "The user wants to clarify") {
		r.words = words
	}
}

// readLaunch reads a notice that the work goes on in the background.
func (r *result) readLaunch(start string) {
	if !hasAnyPrefix(start, "command running in background", "command did not complete within", "command moved to background",
		"command was manually backgrounded", "command still running", "<command started in background", "background shell started",
		"background task started", "background job started", "started in background", "started background",
		"running in background", "async agent launched", "monitor started", "workflow launched in background") {
		return
	}
	r.running = true
	notice := r.text[:min(len(r.text), inputLimit)]
	for _, label := range []string{"ID:", "Id:", "id:", "(task ", "(session ", " ID ", " id "} {
		if _, rest, ok := strings.Cut(notice, label); ok {
			r.job = leadingID(rest)
			break
		}
	}
	r.wakes = promisesWakeUp("background: " + notice)
}

// answerIn returns the user's words in the result of a question tool, or "" if it holds none.
func answerIn(text string) string {
	text = strings.TrimSpace(text)
	if v, _, err := new(rawjson.Parser).Parse([]byte(text)); err == nil && v.IsObject() {
		return answersOf(v.Any("answers", "answer", "response", "text"))
	}
	start := strings.ToLower(firstLine(text))
	if strings.Contains(start, "answered") && strings.Contains(text, `"="`) {
		var answers []string
		for _, rest := range strings.Split(text, `"="`)[1:] {
			answer, _, _ := strings.Cut(rest, `"`)
			answers = append(answers, answer)
		}
		return strings.Join(answers, "\n")
	}
	if hasAnyPrefix(start, "waiting", "awaiting", "pending", "question sent", "question asked", "question submitted",
		"no answer", "no response", "user did not", "the user did not", "user is not available", "timed out") {
		return ""
	}
	for _, label := range []string{"user responded:", "user answered:", "user selected:", "answer:"} {
		if len(text) >= len(label) && strings.EqualFold(text[:len(label)], label) {
			return strings.TrimSpace(text[len(label):])
		}
	}
	if answer := tagged(text, "answer"); answer != "" {
		return answer
	}
	return text
}

// answersOf returns the strings in a value of any shape, one to a line, but for the questions.
func answersOf(v value) string {
	var answers []string
	var collect func(value)
	collect = func(v value) {
		if answer := v.Text(textLimit); answer != "" {
			answers = append(answers, answer)
		}
		for e := range v.Elements() {
			collect(e)
		}
		for name, m := range v.Members() {
			if !name.Is("question") {
				collect(m)
			}
		}
	}
	collect(v)
	return rawjson.Ends(strings.Join(answers, "\n"), textLimit)
}
