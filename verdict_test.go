package doneyet

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// fill gives every field a value of its own.
func fill(v reflect.Value, next *int64) {
	*next++
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), next)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), next)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), next)
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]any{"key": *next}))
	case reflect.String:
		v.SetString(fmt.Sprint(*next))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.SetInt(*next)
	}
}

func TestJSONIsThatOfTheCommand(t *testing.T) {
	var full verdict.Verdict
	fill(reflect.ValueOf(&full).Elem(), new(int64))
	full.Policy = verdict.Evidence
	for _, c := range [][2]any{
		{full, published(full)},
		{full.Allow(verdict.GaveUp, "why"), published(full).Allow(GaveUp, "why")},
		{verdict.Verdict{}, published(verdict.Verdict{})},
		{verdict.Verdict{Findings: []verdict.Finding{}}, published(verdict.Verdict{Findings: []verdict.Finding{}})},
		{
			[]any{verdict.Present, verdict.Missing, verdict.Unknown, verdict.FromRules, verdict.FromModel, verdict.MissingArtifact, verdict.UnmetMannerClause, verdict.FailedVerification, verdict.UnresolvedAuthorization},
			[]any{Present, Missing, Unknown, FromRules, FromModel, MissingArtifact, UnmetMannerClause, FailedVerification, UnresolvedAuthorization},
		},
	} {
		want, _ := json.Marshal(c[0])
		if got, err := json.Marshal(c[1]); string(got) != string(want) || err != nil {
			t.Errorf("got  %s, %v\nwant %s", got, err, want)
		}
	}
}
