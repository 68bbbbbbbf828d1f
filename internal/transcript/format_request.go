package transcript

import (
	"errors"
	"fmt"

	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// decodeRequest reads the fields that a request object has beside its messages.
func decodeRequest(d *decoder, root value) error {
	if err := checkRequest(root); err != nil {
		return err
	}
	d.system(textOf(root.Any("system", "instructions"), wholeLimit))
	d.about(value{}, root.Get("model"), value{}).unattended = root.Get("unattended").True()
	d.r.about.attended = root.Get("unattended").False()
	if todos := root.Get("todos"); todos.Exists() {
		d.todos(todoList(replaceTodos, todos))
	}
	d.stopReason(stopReasonOf(root))

	iteration, _ := root.Get("iteration").Int()
	policy := root.Get("capability_policy")
	hasPolicy, disabled := policy.Exists(), disabledIn(policy)
	verification, err := verificationOf(root.Get("verification"))
	d.then(func(b *builder) {
		b.c.Iteration, b.c.Verification = iteration, verification
		if hasPolicy {
			b.c.Disabled = disabled
		}
	})
	return err
}

// checkRequest refuses a field of the wrong type, which ignored would change the verdict silently.
func checkRequest(root value) error {
	isBool := func(v value) bool { return v.True() || v.False() }
	isInt := func(v value) bool { _, ok := v.Int(); return ok }
	isText := func(v value) bool { return v.IsString() || v.IsArray() || partText(v).IsString() }
	isTodo := func(v value) bool { return v.IsString() || todoText(v).IsString() }
	for _, field := range []struct {
		name, want string
		value      value
		valid      func(value) bool
	}{
		{"todos", `a list of objects with "content" and "status"`, root.Get("todos"), listOf(isTodo)},
		{"system", "a string or a list of text blocks", root.Get("system"), isText},
		{"stop_reason", "a string", root.Get("stop_reason"), value.IsString},
		{"iteration", "a whole number", root.Get("iteration"), isInt},
		{"unattended", "true or false", root.Get("unattended"), isBool},
		{"verification", "an object", root.Get("verification"), value.IsObject},
		{"verification.oracle_expected", "true or false", root.Get("verification").Get("oracle_expected"), isBool},
		{"verification.command", "a string", root.Get("verification").Get("command"), value.IsString},
		{"verification.output", "a string", root.Get("verification").Get("output"), value.IsString},
		{"capability_policy", "an object", root.Get("capability_policy"), value.IsObject},
		{"capability_policy.disabled", "a list of strings", root.Get("capability_policy").Get("disabled"), listOf(value.IsString)},
	} {
		if field.value.Exists() && !field.valid(field.value) {
			return fmt.Errorf("%q must be %s", field.name, field.want)
		}
	}
	return nil
}

func listOf(valid func(value) bool) func(value) bool {
	return func(list value) bool {
		for v := range list.Elements() {
			if !valid(v) {
				return false
			}
		}
		return list.IsArray()
	}
}

func verificationOf(v value) (*verdict.Verification, error) {
	if !v.Exists() {
		return nil, nil
	}
	observed := v.Get("observed")
	verification := &verdict.Verification{
		OracleExpected: v.Get("oracle_expected").True(),
		Command:        v.Get("command").Text(commandLimit),
		Output:         v.Get("output").Text(textLimit),
	}
	switch word := squash(observed.Word()); {
	case word == verdict.Passed, word == verdict.Failed:
		verification.Observed = word
	case word == "notrun", !observed.Exists(), string(observed.Raw()) == `""`:
		verification.Observed = verdict.NotRun
	default:
		return nil, errors.New(`"verification.observed" must be "passed", "failed" or "not_run"`)
	}
	return verification, nil
}
