package doneyet_test

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet"
)

// What released programs may assign: these constants have no type of their own.
type callersString string

var _ = []callersString{doneyet.Passed, doneyet.Failed, doneyet.NotRun}

// An api is a set of facts that a caller can rely on, each a line.
type api map[string]bool

var qualifier = regexp.MustCompile(`\b(doneyet|verdict|model|budget|pipeline)\.`)

func (a api) add(format string, args ...any) (isNew bool) {
	fact := qualifier.ReplaceAllString(fmt.Sprintf(format, args...), "")
	isNew, a[fact] = !a[fact], true
	return isNew
}

// addType describes t and all of the module's types that it leads to.
func (a api) addType(t reflect.Type) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if !strings.HasPrefix(t.PkgPath(), module) || !a.add("type %v %v", t, t.Kind()) {
		return
	}
	if t.Comparable() {
		a.add("%v is comparable", t)
	}
	for m := range t.Methods() {
		a.add("method %v.%s %v", t, m.Name, m.Type)
	}
	switch t.Kind() {
	case reflect.Interface:
		a.add("%v has %d methods to implement", t, t.NumMethod())
	case reflect.Func:
		a.add("%v is %v", t, reflect.FuncOf([]reflect.Type{t.In(0), t.In(1)}, []reflect.Type{t.Out(0)}, t.IsVariadic()))
	case reflect.Struct:
		for f := range t.Fields() {
			a.add("field %d %v.%s %v `%s`", f.Index[0], t, f.Name, f.Type, f.Tag)
			a.addType(f.Type)
		}
	}
}

func currentAPI() api {
	a := api{}
	for _, pointer := range []any{
		new(doneyet.Answer), new(doneyet.CapabilityPolicy), new(doneyet.Command), new(doneyet.Decision), new(doneyet.Finding),
		new(doneyet.Function), new(doneyet.GapClass), new(doneyet.Judge), new(doneyet.Limits), new(doneyet.Message),
		new(doneyet.Model), new(doneyet.Policy), new(doneyet.Question), new(doneyet.Request), new(doneyet.Status), new(doneyet.Step),
		new(doneyet.Todo), new(doneyet.ToolCall), new(doneyet.Verdict), new(doneyet.Verification), new(doneyet.Verifier),
	} {
		a.addType(reflect.TypeOf(pointer))
	}
	a.add("func Nudge %T", doneyet.Nudge)
	a.add("func OpenModel %T", doneyet.OpenModel)
	for name, value := range map[string]any{
		"Stop": doneyet.Stop, "Continue": doneyet.Continue,
		"Unfinished": doneyet.Unfinished, "Done": doneyet.Done, "Handoff": doneyet.Handoff, "UserStop": doneyet.UserStop, "Blocked": doneyet.Blocked,
		"Waiting": doneyet.Waiting, "Uncertain": doneyet.Uncertain, "HostError": doneyet.HostError, "GaveUp": doneyet.GaveUp,
		"Auto": doneyet.Auto, "Reminder": doneyet.Reminder, "Evidence": doneyet.Evidence, "Mission": doneyet.Mission,
		"Passed": doneyet.Passed, "Failed": doneyet.Failed, "NotRun": doneyet.NotRun,
	} {
		a.add("const %s %[2]T = %[2]q", name, value)
	}
	return a
}

// The file is what currentAPI found in the release. Lines may be added to it, never changed.
func TestReleasedAPIStillHolds(t *testing.T) {
	released, err := os.ReadFile("testdata/api.txt")
	if err != nil || len(released) == 0 {
		t.Fatalf("read %d bytes: %v", len(released), err)
	}
	current := currentAPI()
	for fact := range strings.Lines(string(released)) {
		if !current[strings.TrimSpace(fact)] {
			t.Errorf("no longer true: %s", fact)
		}
	}
}

func TestCallersCanNameEveryType(t *testing.T) {
	var visit func(reflect.Type)
	visit = func(of reflect.Type) {
		if strings.Contains(of.PkgPath(), "/internal/") {
			t.Errorf("%v is internal, so go doc cannot show it", of)
		}
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(of.Elem())
		case reflect.Struct:
			for f := range of.Fields() {
				visit(f.Type)
			}
		}
	}
	for _, root := range []any{doneyet.Judge{}, doneyet.Request{}, doneyet.Verdict{}, doneyet.Question{}, doneyet.Answer{}} {
		visit(reflect.TypeOf(root))
	}
}
