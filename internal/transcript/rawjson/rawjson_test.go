package rawjson

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func mustParse(t *testing.T, text string) Value {
	t.Helper()
	v, _, err := new(Parser).Parse([]byte(text))
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return v
}

func TestAccess(t *testing.T) {
	v := mustParse(t, `{"skip":{"role":[1,{"a":2}]}, "Role":" User", "n":"-3", "no":null, "args":"{\"a\": [true]}", "half":"\ud83d!"}`)
	if n, ok := v.Any("no", "absent", "n").Int(); n != -3 || !ok {
		t.Errorf("Int = %d, %v", n, ok)
	}
	if got := v.Get("role").Word(); got != "user" {
		t.Errorf("Word = %q", got)
	}
	if got := v.Get("args").Embedded().Compact(100); got != `{"a":[true]}` {
		t.Errorf("Embedded = %s", got)
	}
	if got := v.Get("half").Text(100); got != "\ufffd!" {
		t.Errorf("half a surrogate pair = %q", got)
	}
	if missing := v.Get("a").Get("b").First(); missing.Exists() || missing.Text(10) != "" {
		t.Error("a missing value has content")
	}
}

func TestErrors(t *testing.T) {
	const whole = `{"a": [1.5e3, "x\\\"", true, null, NaN, Infinity, -Infinity], "b": {}}`
	mustParse(t, whole)
	for n := range len(whole) {
		if _, _, err := new(Parser).Parse([]byte(whole[:n])); !errors.Is(err, ErrShort) {
			t.Errorf("Parse(%q) = %v", whole[:n], err)
		}
	}
	for text, want := range map[string]error{
		`{"a" 1}`: ErrSyntax, `[1,]`: ErrSyntax, `{a:1}`: ErrSyntax, `[1}`: ErrSyntax, `[tru]`: ErrSyntax,
		strings.Repeat("[", MaxDepth+1):       ErrComplex,
		"[" + strings.Repeat("0,", maxValues): ErrComplex,
	} {
		if _, _, err := new(Parser).Parse([]byte(text + " ")); !errors.Is(err, want) {
			t.Errorf("Parse(%.20q) = %v, want %v", text, err, want)
		}
	}
}

func TestClippingEscapedTextEqualsClippingText(t *testing.T) {
	pieces := []string{"a", "word ", `\\`, `\\\\`, `\"`, `\n`, `\u00e9`, `\ud83d\ude00`, "é", "語", "u0041"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var b strings.Builder
		for n, some := random.IntN(300), pieces[random.IntN(len(pieces)):]; n > 0; n-- {
			b.WriteString(some[random.IntN(min(3, len(some)))])
		}
		raw, limit := `"`+b.String()+`"`, 10+random.IntN(100)
		var whole string
		if err := json.Unmarshal([]byte(raw), &whole); err != nil {
			t.Fatal(err)
		}
		if got, want := mustParse(t, raw).Text(limit), Ends(whole, limit); got != want || len(got) > limit {
			t.Fatalf("Text(%d) of %s = %q, want %q", limit, raw, got, want)
		}
	}
}

// Whatever the standard library accepts must read the same here.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,"b\n\u00e9",{"c":null}]}`, `["\ud83d\ude00\\"]`, `["{\"a\":1}"]`, `[-0.1e+2`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, _, err := new(Parser).Parse(append(data[:len(data):len(data)], ' '))
		if json.Valid(data) && err != nil && !errors.Is(err, ErrComplex) {
			t.Fatalf("valid JSON refused: %v", err)
		}
		v.Compact(50)
		for e := range v.Elements() {
			e.Embedded().Compact(50)
			var want string
			if got := e.Text(1 << 20); e.IsString() && utf8.Valid(data) && json.Unmarshal(e.Raw(), &want) == nil && got != want {
				t.Errorf("Text = %q, want %q", got, want)
			}
		}
	})
}
