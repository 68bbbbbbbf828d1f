package house

import (
	"strings"
	"testing"
)

func TestDemands(t *testing.T) {
	for instructions, want := range map[string]string{
		"ALWAYS run `make test` before finishing.":                          "make test",
		"Use tabs. Run make check before you say that you are done.":        "make check",
		"- After editing Go files, run `go vet ./...` and `go test ./...`.": "go vet ./...|go test ./...",
		"A task is not complete until `npm run lint` passes.":               "npm run lint",
		"After any change to Go code, run `go vet ./...`.":                  "go vet ./...",
		"Run `cargo clippy` after every change.":                            "cargo clippy",
		"Run `tsc` after your final edit, before you reply.":                "tsc",
		"Always run `tox`.": "tox",
		"Do not report success without running `make check`.":                "make check",
		"No task is complete until `go vet ./...` passes.":                   "go vet ./...",
		"## Before you finish\n\n```sh\nruff check .\npytest # if slow\n```": "ruff check .",
		"When you're done:\n1. `just lint`\n2. `just test`\n\nSee `just -l`": "just lint|just test",
		"## Definition of done\n- `mvn verify` passes\n## Tips\n- `mvn -o`":  "mvn verify",
		"作業を完了する前に必ず `npm test` を実行すること。":                                    "npm test",
		"修改代码后必须运行 `pytest`。":                                                "pytest",

		"## Commands\n- `make test` runs the tests":                     "",
		"Run `make test` before committing.":                            "",
		"Never run `make e2e` before finishing; CI does.":               "",
		"If you change the schema, run `make check` before you finish.": "",
		"After changing the parser, run `make test-parser`.":            "",
		"Always run `pytest` from the repository root.":                 "",
		"You can run `make lint` when done.":                            "",
		"```\nRun `make test` before finishing\n```":                    "",
	} {
		var got []string
		for _, d := range Demands(instructions) {
			got = append(got, d.Commands...)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", instructions, got, want)
		}
	}
}

func TestWaives(t *testing.T) {
	for request, want := range map[string]bool{
		"Rename it. Don't run the tests.":       true,
		"quick fix, no need to lint":            true,
		"Fix it, I'll run the suite myself":     true,
		"Rename it, and don't break the tests.": false,
		"Don't touch a.py. Add a test.":         false,
	} {
		if Waives(request) != want {
			t.Errorf("Waives(%q) is not %t", request, want)
		}
	}
}
