package transcript

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// decodeRequest reads the fields that a request object has beside its messages.
func decodeRequest(d *Decoder, root Value) error {
	if err := checkRequest(root); err != nil {
		return err
	}
	d.System(TextOf(root.Any("system", "instructions"), WholeLimit))
	d.System(TextOf(root.Any("systemInstruction", "system_instruction").Get("parts"), WholeLimit))
	d.About(Value{}, root.Get("model"), Value{}).Unattended = root.Get("unattended").True()
	d.Record.About.Attended = root.Get("unattended").False()
	d.Record.About.earlier = root.Get("earlier_turns").True()
	if todos := root.Get("todos"); todos.Exists() {
		d.Todos(TodoList(ReplaceTodos, todos))
	}
	d.StopReason(stopReasonOf(root))

	iteration, _ := root.Get("iteration").Int()
	policy := root.Get("capability_policy")
	hasPolicy, disabled := policy.Exists(), disabledIn(policy)
	verification, err := verificationOf(root.Get("verification"))
	roles, badRole := rolesIn(root.Get("tool_roles"))
	d.Then(func(b *Builder) {
		b.Conversation.ToolRoles = roles
		b.Conversation.Iteration, b.Conversation.Verification = iteration, verification
		if hasPolicy {
			b.Conversation.Disabled = disabled
		}
	})
	return cmp.Or(err, badRole)
}

// checkRequest refuses a field of the wrong type, which ignored would change the verdict silently.
func checkRequest(root Value) error {
	isBool := func(v Value) bool { return v.True() || v.False() }
	isInt := func(v Value) bool { _, ok := v.Int(); return ok }
	isText := func(v Value) bool { return v.IsString() || v.IsArray() || PartText(v).IsString() }
	isTodo := func(v Value) bool { return v.IsString() || todoText(v).IsString() }
	for _, field := range []struct {
		name, want string
		value      Value
		valid      func(Value) bool
	}{
		{"todos", `a list of objects with "content" and "status"`, root.Get("todos"), listOf(isTodo)},
		{"system", "a string or a list of text blocks", root.Get("system"), isText},
		{"stop_reason", "a string", root.Get("stop_reason"), Value.IsString},
		{"iteration", "a whole number", root.Get("iteration"), isInt},
		{"unattended", "true or false", root.Get("unattended"), isBool},
		{"verification", "an object", root.Get("verification"), Value.IsObject},
		{"verification.oracle_expected", "true or false", root.Get("verification").Get("oracle_expected"), isBool},
		{"verification.command", "a string", root.Get("verification").Get("command"), Value.IsString},
		{"verification.output", "a string", root.Get("verification").Get("output"), Value.IsString},
		{"tool_roles", "an object", root.Get("tool_roles"), Value.IsObject},
		{"capability_policy", "an object", root.Get("capability_policy"), Value.IsObject},
		{"capability_policy.disabled", "a list of strings", root.Get("capability_policy").Get("disabled"), listOf(Value.IsString)},
	} {
		if field.value.Exists() && !field.valid(field.value) {
			return fmt.Errorf("%q must be %s", field.name, field.want)
		}
	}
	return nil
}

func listOf(valid func(Value) bool) func(Value) bool {
	return func(list Value) bool {
		for v := range list.Elements() {
			if !valid(v) {
				return false
			}
		}
		return list.IsArray()
	}
}

func verificationOf(v Value) (*verdict.Verification, error) {
	if !v.Exists() {
		return nil, nil
	}
	observed := v.Get("observed")
	verification := &verdict.Verification{
		OracleExpected: v.Get("oracle_expected").True(),
		Command:        v.Get("command").Text(CommandLimit),
		Output:         v.Get("output").Text(TextLimit),
	}
	switch word := scan.Squash(observed.Word()); {
	case word == verdict.Passed, word == verdict.Failed:
		verification.Observed = word
	case word == "notrun", !observed.Exists(), string(observed.Raw()) == `""`:
		verification.Observed = verdict.NotRun
	default:
		return nil, errors.New(`"verification.observed" must be "passed", "failed" or "not_run"`)
	}
	return verification, nil
}
