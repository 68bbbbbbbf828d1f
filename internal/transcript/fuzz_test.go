package transcript_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/transcripttest"
)

func FuzzParse(f *testing.F) {
	for _, name := range sampleNames(f, "claude-code", "codex", "pi") {
		for row := range bytes.Lines(sample(f, name)) {
			if strings.Contains(name, "interr") && len(row) < 700 {
				f.Add(row)
			}
		}
	}
	f.Add(transcripttest.Claude(transcripttest.Turn{Calls: 3, Fails: true}))
	for _, name := range []string{
		"pi/errors.jsonl", "gemini-cli/todo_open.jsonl", "qwen-code/failing-test.jsonl", "copilot-cli/todo-open.jsonl", "opencode/failing-test.messages.json",
	} {
		f.Add(sample(f, name))
	}
	f.Add([]byte(`{"role":"user","message":{"content":[{"type":"text","text":"<user_query>a</user_query>"}]}}`))
	f.Add([]byte(`{"type":"session_start","id":"s"}` + "\n" + `{"type":"message","id":"1","message":{"role":"user","content":"a"}}`))
	f.Add([]byte(`{"input":[{"type":"function_call","call_id":"c","name":"shell"},{"role":"tool","content":null},{"role":"x","content":""}]}`))
	f.Add([]byte(request(message("user", "<system-reminder>a</system-reminder>b")+","+exchange("apply_patch", "--- a\n+++ b\n-x", `{"exit_code":1}`), `"todos":["a"]`)))
	f.Add([]byte(`{"agent":{"name":"forge"},"steps":[{"source":"agent","message":"Update Todos\n[x] aB."},{"source":"agent","tool_calls":[{"function_name":"ask"}]}]}`))
	f.Add([]byte(`{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","input":"const a={plan:[]};tools.update_plan(a)"}}`))
	f.Fuzz(checkWellFormed)
}

// checkWellFormed holds whatever data reads as to what the later stages rely on.
func checkWellFormed(t *testing.T, data []byte) {
	c, err := transcript.Parse(t.Context(), data, lastTurn)
	if err != nil {
		return
	}
	for _, e := range c.Events {
		if e.Kind == 0 || (e.Kind == transcript.Action) != (e.Call != nil) || !utf8.ValidString(e.Text) || e.Pos.Offset >= c.Size {
			t.Errorf("malformed event %+v", e)
		}
	}
	for _, todo := range c.Todos {
		if todo.Event >= 0 && c.Events[todo.Event].Call == nil {
			t.Errorf("todo %+v was written by no call", todo)
		}
	}
	replay(t, data, lastTurn)
}

// Random bytes are seldom JSON, so this keeps the samples' syntax and scrambles their values.
func TestScrambledSamples(t *testing.T) {
	found := everySample(t)
	s := &scrambler{random: rand.New(rand.NewPCG(4, 5)), seen: map[string][]any{}}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		for range 2 {
			var data []byte
			for line := range bytes.Lines(found[name]) {
				var record any
				if json.Unmarshal(line, &record) == nil {
					data = append(append(data, quoted(s.scramble("", record))...), '\n')
				}
			}
			checkWellFormed(t, data)
		}
	}
}

type scrambler struct {
	random *rand.Rand
	// seen has the values that each key has had.
	seen map[string][]any
}

func (s *scrambler) scramble(key string, v any) any {
	switch v := v.(type) {
	case map[string]any:
		for _, k := range slices.Sorted(maps.Keys(v)) {
			v[k] = s.scramble(k, v[k])
		}
	case []any:
		for i := range v {
			v[i] = s.scramble(key+"[]", v[i])
		}
	}
	s.seen[key] = append(s.seen[key], v)
	text, isText := v.(string)
	switch n := s.random.IntN(40); {
	case n < 2:
		return s.seen[key][s.random.IntN(len(s.seen[key]))]
	case n == 2:
		odd := []any{nil, "", -1, true, []any{}, map[string]any{}, []any{"a", nil}}
		return odd[s.random.IntN(len(odd))]
	case n == 3 && isText:
		return text[:s.random.IntN(len(text)+1)]
	}
	return v
}
