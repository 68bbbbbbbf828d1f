package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// A Result is what came back from a call. Which of its signs count depends on
// the tool, which is not known until the two are paired: a file that reads
// "Exit code 1" has not failed to be read.
type Result struct {
	Text string
	// Job is the background work that the call started.
	Job string
	// Words is what the user said through the tool: an answer, or why they rejected the call.
	// Any tool can imitate such text, so a reader sets it only where the host vouches for it.
	Words string
	exit  int32
	// Host is the host's own verdict, where it records one beside the text.
	Host Outcome

	Coded     bool // exit is set
	wrapped   bool // and it came in an envelope, not from a screen
	Running   bool // the text says that the work goes on
	Wakes     bool // and that its end will restart the agent
	over      bool // the job that was polled has ended
	Refused   bool // the text is a host's refusal
	ByUser    bool // at the user's word
	complains bool // the text opens like an error
	confirms  bool // the text opens like a success
}

// result adds a call's result, read in every usual way. A format sets on it what
// the host records beside the text.
func (d *Decoder) result(id Key, content Value) *Result {
	r := resultOf(content)
	for v := range content.Elements() {
		if p := partOf(v); r.Text == "" && p.shape == unknownShape {
			d.notUnderstood(p.kind)
		}
	}
	d.Add(Item{ID: id, Result: r})
	return r
}

const (
	maxWrappings = 3
	// timedOut is the exit code of timeout(1).
	timedOut = 124
)

func resultOf(content Value) *Result {
	r := &Result{}
	complains := false
	for range maxWrappings {
		content = onlyPart(content)
		inner := content.Embedded()
		if inner.IsObject() && r.ReadEnvelope(inner) || r.readBatch(inner) {
			return r
		}
		complains = complains || r.complains
		wrapped := unwrap(inner)
		if !wrapped.Exists() {
			break
		}
		if content = wrapped; inner.Any("is_error", "isError").True() {
			r.Host = Failed
		}
	}
	r.complains = complains
	if r.Text = TextOf(content, TextLimit); r.Text == "" && (content.IsObject() || content.IsArray() && !content.First().Get("type").Exists()) {
		r.Text = content.Compact(TextLimit)
	}
	r.ReadText()
	return r
}

// unwrap returns what an object such as {"result": …} holds, unless the object says more than how it went.
func unwrap(v Value) (inner Value) {
	if v.Len() == 1 && v.First().Get("json").Exists() { // Bedrock's
		v = v.First()
	}
	for name, member := range v.Members() {
		switch key := name.Word(); {
		case !member.Exists(), slices.Contains([]string{"type", "status", "success", "ok", "is_error", "iserror", "structuredcontent"}, key):
		case !inner.Exists() && slices.Contains([]string{"result", "output", "content", "value", "json"}, key) && !member.True() && !member.False():
			inner = member
		case key != "error" || member.IsObject() || len(member.Scalar()) > 0:
			return Value{}
		}
	}
	if len(inner.Scalar()) > 0 && !inner.IsString() {
		return Value{} // a number has no text of its own
	}
	return inner
}

// Flag takes in a host's is_error, which may be missing.
func (r *Result) Flag(isError Value) {
	switch {
	case isError.True():
		r.Host, r.ByUser = Failed, strings.HasPrefix(r.Text, "The user doesn't want to")
	case isError.False():
		r.Host = Succeeded
	}
}

// Exited takes in an exit code that the host records beside the text, which may be missing.
func (r *Result) Exited(code Value) {
	if n, ok := code.Int(); ok {
		r.exit, r.Coded, r.Running = int32(n), true, false
	}
}

// ReadEnvelope reads a result in JSON, and reports whether it was a command's.
func (r *Result) ReadEnvelope(v Value) bool {
	var parts []string
	for _, name := range [...]string{"output", "aggregated_output", "output_head", "output_tail", "stdout", "stderr"} {
		if part := TextOf(v.Get(name), TextLimit); part != "" {
			parts = append(parts, part)
		}
	}
	hasOutput := v.Any("output", "stdout", "stderr").Exists()
	for _, holder := range [...]Value{v, v.Get("metadata"), v.Get("outcome")} {
		r.Exited(holder.Any("exit_code", "exitCode", "returncode", "return_code", "exit_status", "exit"))
	}
	if v.Get("outcome").Get("type").Is("timeout") {
		r.exit, r.Coded = timedOut, true
	}
	if !r.Coded && hasOutput {
		r.Exited(v.Any("code", "rc"))
	}
	if job := v.Get("session_id"); !r.Coded && hasOutput && job.Exists() {
		r.Running, r.Job = true, job.Text(LabelLimit)
	}
	problem, status := v.Any("error", "exception_info"), v.Get("status")
	r.complains = problem.IsObject() || problem.True() || problem.IsString() && len(problem.Scalar()) > 0 ||
		v.Any("success", "ok", "passed").False() || v.Any("is_error", "isError").True() || status.Is("error") || status.Is("failed")
	r.confirms = v.Any("success", "ok").True() || status.Is("success") || status.Is("ok")
	if !r.Coded && !r.Running && !v.Any("stdout", "stderr").Exists() {
		return false
	}
	if len(parts) == 0 {
		parts = append(parts, TextOf(v.Any("result", "content", "error", "exception_info"), TextLimit))
	}
	r.Text, r.wrapped = rawjson.Ends(strings.Join(parts, "\n"), TextLimit), true
	return true
}

// readBatch reads Cline's list of results, one for each command or file. As in
// a script, the last one says how the call went.
func (r *Result) readBatch(v Value) bool {
	if !v.First().Get("query").Exists() || !v.First().Get("success").Exists() {
		return false
	}
	var parts []string
	for item := range v.Elements() {
		parts = append(parts, cmp.Or(TextOf(item.Get("result"), TextLimit), item.Get("error").Text(LabelLimit)))
		if r.Host = Failed; item.Get("success").True() {
			r.Host = Succeeded
		}
	}
	r.Text = rawjson.Ends(strings.Join(parts, "\n"), TextLimit)
	return true
}

// ReadText looks for a host's words at the two ends of the text.
func (r *Result) ReadText() {
	line := strings.TrimPrefix(scan.FirstLine(strings.TrimLeft(r.Text, " \n")), "<tool_use_error>")
	start := strings.ToLower(line[:min(len(line), 160)])
	r.ReadLaunch(start)
	r.ReadReport()
	r.Refused = isRefusal(start)
	r.complains = r.complains || strings.HasPrefix(r.Text, "<tool_use_error>") || strings.HasSuffix(r.Text, " isError=True") ||
		scan.HasAnyPrefix(start, "error:", "error ", "[error]", "failed to ", "failed:", "could not ", "cannot ", "unable to ",
			"traceback (most", "exception:", "apply_patch verification failed", "invalid ", "permission denied",
			"enoent", "eacces", "string to replace not found", "file has not been read", "no replacement was performed",
			"the tool execution failed")
	r.confirms = r.confirms || len(r.Text) < TextLimit/2 && !r.complains &&
		scan.ContainsAny(start, "success", "has been updated", "has been edited", "created", "wrote ")
}

func isRefusal(start string) bool {
	start = strings.TrimPrefix(start, "error: ")
	return scan.HasAnyPrefix(start, "the user doesn't want to", "the user denied", "the user rejected", "the user declined",
		"user rejected", "user denied", "user declined", "[request interrupted by user", "aborted by user",
		"permission to use ", "permission for this action", "claude requested permissions", "no such tool available",
		"this command requires approval", "unsupported call:", "tool execution denied", "tool call denied",
		"tool call rejected", "exec command rejected", "patch rejected", "pretooluse:", "hook pretooluse:") ||
		strings.HasPrefix(start, "exec_command failed") && strings.Contains(start, "rejected(")
}

// ReadLaunch reads a notice that the work goes on in the background.
func (r *Result) ReadLaunch(start string) {
	if !scan.HasAnyPrefix(start, "command running in background", "command did not complete within", "command moved to background",
		"command was manually backgrounded", "command still running", "<command started in background", "background shell started",
		"background task started", "background job started", "started in background", "started background",
		"running in background", "async agent launched", "monitor started", "workflow launched in background") {
		return
	}
	r.Running = true
	notice := r.Text[:min(len(r.Text), InputLimit)]
	for _, label := range []string{"ID:", "Id:", "id:", "(task ", "(session ", " ID ", " id "} {
		if _, rest, ok := strings.Cut(notice, label); ok {
			r.Job = scan.LeadingID(rest)
			break
		}
	}
	r.Wakes = PromisesWakeUp("background: " + notice)
}

// answerIn returns the user's words in the result of a question tool, or "" if it holds none.
func answerIn(text string) string {
	text = strings.TrimSpace(text)
	if v, _, err := new(rawjson.Parser).Parse([]byte(text)); err == nil && v.IsObject() {
		return AnswersOf(v.Any("answers", "answer", "response", "text"))
	}
	start := strings.ToLower(scan.FirstLine(text))
	if strings.Contains(start, "answered") && strings.Contains(text, `"="`) {
		var answers []string
		for _, rest := range strings.Split(text, `"="`)[1:] {
			answer, _, _ := strings.Cut(rest, `"`)
			answers = append(answers, answer)
		}
		return strings.Join(answers, "\n")
	}
	if scan.HasAnyPrefix(start, "waiting", "awaiting", "pending", "question sent", "question asked", "question submitted",
		"no answer", "no response", "user did not", "the user did not", "user is not available", "timed out") {
		return ""
	}
	for _, label := range []string{"user responded:", "user answered:", "user selected:", "answer:"} {
		if len(text) >= len(label) && strings.EqualFold(text[:len(label)], label) {
			return strings.TrimSpace(text[len(label):])
		}
	}
	if answer := scan.Tagged(text, "answer"); answer != "" {
		return answer
	}
	return text
}

// AnswersOf returns the strings in a value of any shape, one to a line, but for the questions.
func AnswersOf(v Value) string {
	var answers []string
	var collect func(Value)
	collect = func(v Value) {
		if answer := v.Text(TextLimit); answer != "" {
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
	return rawjson.Ends(strings.Join(answers, "\n"), TextLimit)
}
