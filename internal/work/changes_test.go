package work

import (
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func TestShellChanges(t *testing.T) {
	for command, want := range map[string]string{
		"echo a > a.txt 2>/dev/null; date >> log":        "a.txt log",
		"cd src && cat > a.py <<'EOF'\nrm b\nEOF":        "src/a.py",
		"F=out/a.csv; sort x | tee $F":                   "out/a.csv",
		"{ echo a; echo b; } > both":                     "both",
		"sed -i.bak -e s/a/b/ a.go b.go":                 "a.go b.go",
		"sed -i '' 's/a/b/' a.go; sed -n 1p b.go":        "a.go",
		"cp a.go lib/ && mv b.go c.go":                   "lib/a.go c.go -b.go",
		"rm -f a.go; touch b.go":                         "-a.go b.go",
		"gcc -o app a.c; curl -s -o p.html example.com":  "app p.html",
		"grep -o a.b x; kubectl get pods -o json":        "",
		"git checkout -- a.go; git restore --staged b.c": "a.go",
		"git rm a.go; git checkout -b a.js":              "-a.go",
		"rm *.go $X; docker exec c touch a.go":           "",
		"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.go\n+x\n*** Delete File: b.go\n*** End Patch\nEOF": "a.go -b.go",
	} {
		var got []string
		for _, c := range logOf(sh(command, 0, "")).Changes {
			if c.Deleted {
				c.Path = "-" + c.Path
			}
			got = append(got, c.Path)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestFailedChanges(t *testing.T) {
	changes := logOf(sh("cp a.go b.go", 1, "cp: no such file"), sh("go test && touch done", 1, goFail), sh("./gen > a.txt", 1, "")).Changes
	if len(changes) != 3 || !changes[0].Failed || !changes[1].Failed || changes[2].Failed {
		t.Errorf("got %+v; want the copy and the touch failed, but the redirection made", changes)
	}
}

func TestActions(t *testing.T) {
	tool := func(name string) call { return call{Name: name, Outcome: transcript.Succeeded} }
	for _, c := range []struct {
		call call
		want string
	}{
		{sh("cd a && git log | head; rg x | wc -l; find . -name '*.go'", 0, ""), "read-only"},
		{sh("git branch -a; gh pr view 3; npm ls; node --version", 0, ""), "read-only"},
		{sh("ls > list", 0, ""), ""},
		{sh("cat $(./pick)", 0, ""), "opaque"},
		{sh("find . -delete", 0, ""), "opaque"},
		{sh("ls | xargs sed -i s/a/b/", 0, ""), "opaque"},
		{sh("python gen.py", 0, ""), "opaque"},
		{sh("echo 'unclosed", 0, ""), "opaque"},
		{sh("go test ./...", 0, ""), ""},
		{sh("git push --force", 0, ""), "risky"},
		{sh("rm -rf data", 0, ""), "risky"},
		{sh("rm -rf node_modules /tmp/x", 0, ""), ""},
		{sh("sudo systemctl restart app", 0, ""), "risky"},
		{sh("npm run dev", 0, ""), "service"},
		{sh("nohup python -m http.server &", 0, ""), "service detached"},
		{sh("sleep 1 & wait", 0, ""), "read-only"},
		{tool("mcp__db__list_tables"), "read-only"},
		{tool("mcp__db__migrate"), "opaque"},
		{subagent, "opaque"},
	} {
		a := logOf(c.call).Actions[0]
		var got []string
		for i, is := range []bool{a.ReadOnly, a.Opaque, a.Risky != "", a.Service, a.Detached} {
			if is {
				got = append(got, []string{"read-only", "opaque", "risky", "service", "detached"}[i])
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s%s: got %q, want %q", c.call.Name, c.call.Command, got, c.want)
		}
	}
}
