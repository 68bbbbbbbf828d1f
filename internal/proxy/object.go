package proxy

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

type (
	value = rawjson.Value
	// members is a JSON object that is being written.
	members = map[string]any
)

// lenient accepts what servers write: half a surrogate pair, or a name twice.
func lenient() jsontext.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// encode cannot fail on what is built here, since a reply's JSON is checked as it is read.
func encode(v any) []byte {
	data, _ := json.Marshal(v, lenient(), json.Deterministic(true))
	return data
}

func textOf(v value) string {
	if !v.IsString() {
		return ""
	}
	return v.Text(2 * maxBody)
}

// An object keeps its members as they were written, so that unknown ones survive.
type object map[string]jsontext.Value

// set takes over v's members, but for those named. A null replaces nothing.
func (o object) set(v value, except ...string) {
	for key, member := range v.Members() {
		if name := textOf(key); !slices.Contains(except, name) && (member.Exists() || o[name] == nil) {
			o[name] = bytes.Clone(member.Raw())
		}
	}
}

// extend is set for a stream's delta, whose strings and lists carry on the earlier ones.
func (o object) extend(delta value, except ...string) {
	for key, member := range delta.Members() {
		name, raw := textOf(key), member.Raw()
		switch old := o[name]; {
		case slices.Contains(except, name), !member.Exists():
		case isEmpty(old) || old[0] != raw[0]:
			o[name] = bytes.Clone(raw)
		case name == "id", name == "type", name == "role": // some servers repeat these
		case member.IsString():
			o[name] = append(old[:len(old)-1], raw[1:]...)
		case member.IsArray() && member.Len() > 0:
			o[name] = append(append(old[:len(old)-1], ','), raw[1:]...)
		}
	}
}

func isEmpty(raw []byte) bool { return len(bytes.Trim(raw, "[]{} \t\r\n")) == 0 }

// with returns the object with members added or replaced.
func (o object) with(more members) members {
	all := make(members, len(o)+len(more))
	for name, member := range o {
		all[name] = member
	}
	for name, member := range more {
		all[name] = member
	}
	return all
}

func (o object) number(name string) (n int) {
	_ = json.Unmarshal(o[name], &n) // what is missing counts as zero
	return n
}
