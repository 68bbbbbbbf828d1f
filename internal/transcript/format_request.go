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
	d.stopReason(root.Get("stop_reason"))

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
	for _, field := range []struct {
		name, want string
		value      value
		valid      func(value) bool
	}{
		{"todos", "a list", root.Get("todos"), value.IsArray},
		{"stop_reason", "a string", root.Get("stop_reason"), value.IsString},
		{"iteration", "a whole number", root.Get("iteration"), isInt},
		{"unattended", "true or false", root.Get("unattended"), isBool},
		{"verification", "an object", root.Get("verification"), value.IsObject},
		{"verification.oracle_expected", "true or false", root.Get("verification").Get("oracle_expected"), isBool},
		{"capability_policy", "an object", root.Get("capability_policy"), value.IsObject},
		{"capability_policy.disabled", "a list", root.Get("capability_policy").Get("disabled"), value.IsArray},
	} {
		if field.value.Exists() && !field.valid(field.value) {
			return fmt.Errorf("%q must be %s", field.name, field.want)
		}
	}
	return nil
}

func verificationOf(v value) (*verdict.Verification, error) {
	if !v.Exists() {
		return nil, nil
	}
	observed := v.Get("observed")
	verification := &verdict.Verification{
		OracleExpected: v.Get("oracle_expected").True(),
		Command:        v.Get("command").Text(commandLimit),
		Observed:       observed.Word(),
		Output:         v.Get("output").Text(textLimit),
	}
	switch {
	case !observed.Exists(), string(observed.Raw()) == `""`:
		verification.Observed = "not_run"
	case !observed.Is("passed") && !observed.Is("failed") && !observed.Is("not_run"):
		return nil, errors.New(`"verification.observed" must be "passed", "failed" or "not_run"`)
	}
	return verification, nil
}
