package shell

import (
	"strings"
	"testing"
)

// sketch writes each command's name with a mark for each flag.
func sketch(commands []Command) string {
	var words []string
	for _, c := range commands {
		word := c.Name
		for i, is := range []bool{c.Proven, c.Conditional, c.Background, c.Piped, c.Captured, c.Remote, c.Privileged} {
			if is {
				word += "!?&|$@#"[i : i+1]
			}
		}
		if c.After != None {
			word += "<" + commands[c.After].Name
		}
		if c.Dir != "" {
			word += ":" + c.Dir
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestParse(t *testing.T) {
	var p Parser
	for script, want := range map[string]string{
		"a; b":                            "a b!",
		"a && b && c":                     "a! b!<a c!<b",
		"a | b && c":                      "a| b! c!<b",
		"a || b":                          "a b?",
		"a || exit 1; b":                  "a! exit? b!<a",
		"set -euo pipefail; a | b; c":     "set a!| b! c!<b",
		"! a":                             "a",
		"a & b":                           "a& b!",
		"if a; then b; fi":                "a b?<a",
		"for x in 1 2; do a; done":        "a?",
		"a \"$(b)\"":                      "b$ a!",
		"(cd x && a); b":                  "cd a<cd:x b!",
		"cd x; cd ../y; a":                "cd cd:x a!:y",
		"bash -lc 'cd x; a'; b":           "cd a:x b!",
		"bash <<EOF\na\nEOF":              "a!",
		"sudo -E env A=1 /bin/Python3.12": "python!#",
		"ssh -p 2 box 'a; b'":             "a@ b!@",
		"uv run --directory x a":          "a!:x",
		"command -v a":                    "command!",
		"export A=1 && b":                 "b!",
		"# only a comment":                "",
	} {
		if commands, ok := p.Parse(script); !ok || sketch(commands) != want {
			t.Errorf("%s: got %q, %v; want %q", script, sketch(commands), ok, want)
		}
	}
}

func TestWords(t *testing.T) {
	commands, _ := new(Parser).Parse(`D=out; a 'b c' "d\"e" f\ g $D/h "${D}" $UNSET`)
	if got, want := strings.Join(commands[0].Args, ","), `b c,d"e,f g,out/h,out,$UNSET`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRefusals(t *testing.T) {
	for _, script := range []string{
		"echo 'open", "if a", "bash -c 'a |'", strings.Repeat("a ", maxScript), strings.Repeat("$(", maxBrackets+1), strings.Repeat("eval ", 50) + "a",
	} {
		if _, ok := new(Parser).Parse(script); ok {
			t.Errorf("parsed %.40q", script)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("A=1 sudo bash -c 'cd x && a | b' > c || { d; exit 1; }")
	f.Add("X=$(a <(b)); cat <<EOF\n$X\nEOF\nfor i in 1; do docker run -e a img npx c $X; done &")
	f.Add("cd a && timeout 5 go test ./... 2>&1 | tail -5 && bash -c ls")
	f.Fuzz(func(t *testing.T, script string) {
		commands, _ := new(Parser).Parse(script)
		for i, c := range commands {
			if c.After >= i || c.Else >= i || c.After < None || c.Else < None {
				t.Errorf("command %d (%s) refers to %d and %d", i, c.String(), c.After, c.Else)
			}
		}
	})
}
