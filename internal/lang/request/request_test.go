package request

import "testing"

func TestPatternsCompile(t *testing.T) {
	if err := book().Check(); err != nil {
		t.Fatal(err)
	}
}
