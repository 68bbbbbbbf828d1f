package work

import (
	"fmt"
	"testing"
)

func TestStubs(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"a.py", "class S3:\n    def get(self):\n        return 1\n    def put(self,\n        k):\n        \"\"\"Stores.\n\n        Well.\"\"\"\n        raise NotImplementedError\n    def rm(self): raise NotImplementedError()", "[{put 4} {rm 10}]"},
		{"a.py", "def a():\n    # TODO: write\n    pass\n\ndef b():\n    pass\n# TODO: more\ndef c():\n    return None  # TODO\n", "[{a 1} {c 8}]"},
		{"a.rs", "pub fn parse(s: &str) -> Ast {\n    todo!()\n}\nfn b() { unimplemented!(\"later\") }", "[{parse 1} {b 4}]"},
		{"a.go", "func (s *S) Put(k string) error {\r\n\tpanic(\"not implemented\")\r\n}\r\nfunc b() (int, error) {\n\t// TODO: count\n\treturn 0, nil\n}", "[{Put 1} {b 4}]"},
		{"a.ts", "export const load = async (id: string) => {\n  throw new Error(\"TODO\");\n};\nclass A {\n  save(): void {\n    // TODO\n  }\n}", "[{load 1} {save 5}]"},
		{"A.cs", "public int Sum(int a)\n{\n    throw new NotImplementedException();\n}", "[{Sum 1}]"},

		{"a.py", "def a(x):\n    if x:\n        raise NotImplementedError\n    return 1\n", "[]"},
		{"a.py", "def a():\n    # TODO: cache\n    return load()\n", "[]"},
		{"a.py", "class Store(ABC):\n    def get(self):\n        raise NotImplementedError\n@abstractmethod\ndef b():\n    raise NotImplementedError", "[]"},
		{"a.py", "def a():\n    raise NotImplementedError('subclasses define this')", "[]"},
		{"a.py", "SAMPLE = \"\"\"\ndef a():\n    raise NotImplementedError\n\"\"\"\n", "[]"},
		{"a.go", "func a() {\n\tif x() {\n\t\tpanic(\"not implemented\")\n\t}\n}", "[]"},
		{"a.go", "func a() {\n\t// TODO: tidy\n", "[]"},
		{"a_test.go", "func (fake) Put() { panic(\"not implemented\") }", "[]"},
		{"a.md", "def a():\n    raise NotImplementedError", "[]"},
	} {
		if got := fmt.Sprint(Stubs(c.file, c.content)); got != c.want {
			t.Errorf("%q: got %s, want %s", c.content, got, c.want)
		}
	}
}
