package eval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

type object = map[string]any

// export restates c as a request object, with its secrets masked and without
// the host's system messages. Tool calls take the shape of Claude Code's.
func export(c *transcript.Conversation) (jsontext.Value, error) {
	var messages []any
	for i, e := range c.Events {
		messages = append(messages, exportEvent(e, fmt.Sprint("call_", i))...)
	}
	if c.PlanMode {
		messages = append(message("system", "Plan mode is active."), messages...)
	}
	request := object{"messages": messages, "stop_reason": stopReason(c.Ending), "unattended": c.Unattended}
	if c.Earlier {
		request["earlier_turns"] = true
	}
	var todos []any
	for _, t := range c.Todos {
		todos = append(todos, object{"content": t.Content, "status": t.Status})
	}
	if todos != nil {
		request["todos"] = todos
	}
	if c.Verification != nil {
		request["verification"] = c.Verification
	}
	if c.ToolRoles != nil {
		request["tool_roles"] = c.ToolRoles
	}
	if c.Disabled != nil {
		request["capability_policy"] = object{"disabled": c.Disabled}
	}
	mask := json.MarshalToFunc(func(out *jsontext.Encoder, s string) error {
		return out.WriteToken(jsontext.String(redact.Secrets(s)))
	})
	return json.Marshal(request, json.WithMarshalers(mask), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

func stopReason(e transcript.Ending) string {
	return cmp.Or(map[transcript.Ending]string{
		transcript.CutOff: "max_tokens", transcript.Interrupted: "interrupted", transcript.Errored: "error",
		transcript.UsageLimit: "usage_limit", transcript.Refused: "refusal", transcript.Malformed: "malformed_function_call",
	}[e], "end_turn")
}

func message(role string, content any) []any { return []any{object{"role": role, "content": content}} }

func exportEvent(e transcript.Event, id string) []any {
	switch e.Kind {
	case transcript.User:
		return message("user", strings.TrimSpace(e.Command+" "+e.Text))
	case transcript.Nudge:
		return message("user", e.Text)
	case transcript.Agent:
		return message("assistant", e.Text)
	case transcript.Thinking:
		return message("assistant", []object{{"type": "thinking", "thinking": e.Text}})
	case transcript.Notice:
		return message("user", "<system-reminder>"+e.Text+"</system-reminder>")
	case transcript.Summary:
		return message("user", "This session is being continued from a previous conversation that ran out of context.\n"+e.Text)
	case transcript.Interrupt:
		return message("user", "[Request interrupted by user]")
	case transcript.Action:
		return exportCall(e.Call, id)
	}
	return nil
}

// exportCall makes one call of each file that an edit changed.
func exportCall(c *transcript.Call, id string) []any {
	switch {
	case c.Tool == transcript.Shell:
		return exchange(c, id, "Bash", object{"command": c.Command, "run_in_background": c.Outcome == transcript.Running})
	case c.Tool == transcript.Look && c.Path != "":
		return exchange(c, id, "Read", object{"file_path": c.Path})
	case c.Tool == transcript.Ask:
		return exchange(c, id, "AskUserQuestion", object{"questions": []object{{"question": c.Input}}})
	case c.Tool == transcript.Plan:
		return exchange(c, id, "ExitPlanMode", object{"plan": c.Input})
	case len(c.Changes) == 0:
		// Masked whole, since only its name may show that a value is a secret.
		var input object
		if masked := redact.Secrets(c.Input); json.Unmarshal([]byte(masked), &input) != nil {
			input = object{"input": masked}
		}
		return exchange(c, id, c.Name, input)
	}
	var messages []any
	for i, change := range c.Changes {
		name, input := "Edit", object{"file_path": change.Path, "old_string": change.Old, "new_string": change.New}
		switch {
		case change.Deleted:
			name, input = "delete_file", object{"path": change.Path}
		case change.Whole:
			name, input = "Write", object{"file_path": change.Path, "content": change.New}
		}
		messages = append(messages, exchange(c, fmt.Sprint(id, "_", i), name, input)...)
	}
	return messages
}

func exchange(c *transcript.Call, id, name string, input object) []any {
	messages := message("assistant", []object{{"type": "tool_use", "id": id, "name": name, "input": input}})
	result := object{"type": "tool_result", "tool_use_id": id, "content": c.Output}
	switch c.Outcome {
	case transcript.NoResult:
		return messages
	case transcript.Succeeded:
		result["is_error"] = false
	case transcript.Failed, transcript.Denied:
		result["is_error"] = true
	}
	if c.ExitCode != 0 && !strings.HasPrefix(c.Output, "Exit code") {
		result["content"] = fmt.Sprintf("Exit code %d\n%s", c.ExitCode, c.Output)
	}
	return append(messages, message("user", []object{result})...)
}
