package jscall

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for script, want := range map[string]string{
		`text(await tools.run({"cmd": "a \"b\"", n: 5}));`:              `run{"cmd":"a \"b\"","n":5}`,
		"tools . run ( {cmd: 'it\\'s', /* why */ list: [true, 'x',],})": `run{"cmd":"it's","list":[true,"x"]}`,
		"const p = `a\nb`; tools.patch(p)":                              `patch"a\nb"`,
		"const cmd = String.raw`a\\n`; tools.run({cmd})":                `run{"cmd":"a\\n"}`,
		"tools.run({cmd: `ls ${dir}`, cwd: f(1, 2), n: 1})":             `run{"cmd":null,"cwd":null,"n":1}`,
		"tools.run({cmd: 'a' + b}); tools.list()":                       `run{"cmd":null} listnull`,
		"const r = await Promise.all([tools.a('x'), tools.b('y')])":     `a"x" b"y"`,
		"// tools.a()\ntext('tools.b()'); mytools.c()":                  "",
		"tools.run({cmd: 'unclosed":                                     "runnull",
	} {
		var got []string
		for _, c := range Find(script) {
			got = append(got, c.Name+string(c.Args))
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("Find(%q) = %s, want %s", script, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("const a = [1, {b: `c`}]; const d = [a, a]; await tools.run({d, 'e': \"\\n\"}) // f")
	f.Fuzz(func(t *testing.T, script string) {
		for _, c := range Find(script) {
			if len(c.Args) == 0 || len(c.Args) > maxSize {
				t.Errorf("%s has %d bytes of arguments", c.Name, len(c.Args))
			}
		}
	})
}
