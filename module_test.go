package doneyet_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const module = "github.com/doneyet-dev/doneyet"

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

func TestLinksNoDatabaseOrCommandLine(t *testing.T) {
	linked := goCommand(t, ".", "list", "-deps", ".")
	if !strings.Contains(linked, module+"/internal/pipeline\n") {
		t.Fatalf("go list printed:\n%s", linked)
	}
	for _, unwanted := range []string{
		"database/sql", "/jackc/", "/prometheus/", "/spf13/", "/mpb/", "golang.org/x/term",
		module + "/internal/cli", module + "/internal/store", module + "/internal/server", module + "/internal/report",
	} {
		if strings.Contains(linked, unwanted) {
			t.Errorf("the library links %s", unwanted)
		}
	}
}

func TestImportsFromAnotherModule(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	checkout, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	// Starting from our own requirements spares the test the network.
	dir := t.TempDir()
	for name, content := range map[string]string{
		"go.mod": strings.Replace(read("go.mod"), "module "+module, "module example.com/user", 1),
		"go.sum": read("go.sum"),
		"main.go": `package main

import (
	"context"
	"fmt"

	"github.com/doneyet-dev/doneyet"
)

func main() {
	v, err := doneyet.Judge{}.Check(context.Background(), doneyet.Request{Messages: []doneyet.Message{
		{Role: "user", Content: "Write a haiku about rain."},
		{Role: "assistant", Content: "Sure. I'll write the haiku now."},
	}})
	fmt.Println(v.Decision, err)
}
`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	goCommand(t, dir, "mod", "edit", "-require", module+"@v0.0.0", "-replace", module+"="+checkout)
	if got := goCommand(t, dir, "run", "."); got != "continue <nil>\n" {
		t.Errorf("the program printed %q", got)
	}
}
