package jsonedit

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

var list = Path{"hooks", "Stop"}

func mustParse(t *testing.T, data []byte) *Document {
	t.Helper()
	d, err := Parse(data)
	if err != nil {
		t.Fatalf("Parse(%q): %v", data, err)
	}
	return d
}

func TestAppendFollowsTheFilesLayout(t *testing.T) {
	for name, tt := range map[string]struct{ before, after string }{
		"tabs and CRLF": {
			"{\r\n\t\"a\": 1\r\n}\r\n",
			"{\r\n\t\"a\": 1,\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t7\r\n\t\t]\r\n\t}\r\n}\r\n",
		},
		"a comment stays with its line": {
			"{\n    \"hooks\": {\"Stop\": [\n        1 // one\n    ]}\n}",
			"{\n    \"hooks\": {\"Stop\": [\n        1, // one\n        7\n    ]}\n}",
		},
		"trailing comma": {"{\"hooks\":{\"Stop\":[1,]}}", "{\"hooks\":{\"Stop\":[1, 7,]}}"},
		"one line":       {`{"a":1}`, `{"a":1, "hooks": { "Stop": [ 7 ] }}`},
		"empty list":     {`{"hooks":{"Stop":[]}}`, `{"hooks":{"Stop":[7]}}`},
		"repeated name":  {`{"hooks":1,"hooks":{"Stop":[1]}}`, `{"hooks":1,"hooks":{"Stop":[1, 7]}}`},
		"byte order mark": {
			"\ufeff{\"hooks\":{\"Stop\":[1]}}", "\ufeff{\"hooks\":{\"Stop\":[1, 7]}}",
		},
		"only a comment": {"// mine\n", "// mine\n{\n  \"hooks\": {\n    \"Stop\": [\n      7\n    ]\n  }\n}"},
	} {
		t.Run(name, func(t *testing.T) {
			d := mustParse(t, []byte(tt.before))
			if err := d.Append(list, "7"); err != nil {
				t.Fatal(err)
			}
			if got := string(d.Bytes()); got != tt.after {
				t.Errorf("got %q, want %q", got, tt.after)
			}
		})
	}
}

func TestRemoveKeepsWhatWasAddedSince(t *testing.T) {
	for _, tt := range []struct{ before, after string }{
		{"{\n  \"hooks\": {\n    \"Stop\": [\n      7\n    ]\n  },\n  \"b\": 2\n}\n", "{\n  \"b\": 2\n}\n"},
		{"{\"hooks\": {\n  \"Stop\": [\n    // why\n    7\n  ]\n}}", "{\"hooks\": {\n  \"Stop\": [\n    // why\n  ]\n}}"},
		{"{\"hooks\":{\"Stop\":[ // why\n 7, 8]}}", "{\"hooks\":{\"Stop\":[ // why\n  8]}}"},
	} {
		d := mustParse(t, []byte(tt.before))
		d.Remove(Path{"hooks", "Stop", 0})
		if got := string(d.Bytes()); got != tt.after {
			t.Errorf("from %q got %q, want %q", tt.before, got, tt.after)
		}
	}
}

func TestFaultsAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\": 1\n  \"b\": 2\n}":        "3:3: ",
		"{\n\"a\": ":                          "2:",
		"[]":                                  "1:1: the file must hold an object",
		"{\n  \"hooks\": []\n}":               `2:12: "hooks" must hold an object`,
		"{\"hooks\": {\n\"Stop\": null}}":     `2:9: "hooks.Stop" must hold an array`,
		"\xff\xfe{\x00\x00\xd8":               "neither UTF-8 nor sound UTF-16",
		strings.Repeat("[", maxContainers+1):  "objects and arrays",
		strings.Repeat(" ", MaxBytes+1) + "1": "larger than 4 MB",
	} {
		d, err := Parse([]byte(text))
		if err == nil {
			err = d.Append(list, "7")
		}
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRemoveUndoesAppend(f *testing.F) {
	for _, seed := range []string{
		"", "\n", "{}", "{ }\n", "{\n}\n", "// c", "/* c */", "\ufeff", "\ufeff\n", "{} // c", `{"hooks":{}}`, `{"a":1,}`, `{"hooks":{"Stop":[ /* c */ ]}}`,
		"{\"a\":1 /* b\n c */}", "{\"a\":1 , // c\r\n}", "{\n\"a\":1\r\r\n}", "\xff\xfe{\x00}\x00", "\x00{\x00}", "{\"a\":\"\xff\"}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = append([]byte{}, data...)
		d, err := Parse(data)
		if err != nil {
			return
		}
		if !bytes.Equal(d.Bytes(), data) {
			t.Fatalf("with no edit, got %q", d.Bytes())
		}
		if d.Append(list, `{"new":[7]}`) != nil {
			return
		}
		d = mustParse(t, d.Bytes())
		last := 0
		for d.JSON(Path{"hooks", "Stop", last + 1}) != nil {
			last++
		}
		added := Path{"hooks", "Stop", last}
		if got := string(d.JSON(added)); got != `{"new":[7]}` {
			t.Fatalf("the last element is %s", got)
		}
		d.Remove(added)
		if got := d.Bytes(); got == nil || !bytes.Equal(got, data) {
			t.Fatalf("got %q back", got)
		}
	})
}
