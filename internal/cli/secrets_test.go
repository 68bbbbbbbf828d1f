package cli

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Whoever says a secret, and wherever a check then quotes it, it reaches no log, page or model.
func TestSecretsGoNowhere(t *testing.T) {
	const secret = "Marigold"
	forms := strings.ReplaceAll(`API_KEY_PROD=@aa
os.environ["API_KEY"] = "@bb"
ENV API_KEY @cc
password: @
DB_PASSWORD=a&b/c.@
mysql -u root -p@ app
- name: DB_PASSWORD
  value: @
`+"\x1b[01;31m\x1b[KAPI_KEY\x1b[m\x1b[K=@dd\n", "@", secret)
	failure := "--- FAIL: TestLogin (0.00s)\n    login_test.go:9: password=" + secret + " was refused\n" + forms + "FAIL"

	type object = map[string]any
	home := t.TempDir()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	var session []byte
	say := func(role string, content ...object) {
		line, _ := json.Marshal(object{"type": role, "sessionId": "s", "cwd": home, "message": object{"role": role, "content": content}})
		session = append(append(session, line...), '\n')
	}
	call := func(tool string, input object, output string) {
		say("assistant", object{"type": "tool_use", "id": tool, "name": tool, "input": input})
		say("user", object{"type": "tool_result", "tool_use_id": tool, "content": output, "is_error": tool == "Bash"})
	}
	last := forms + "I set DB_PASSWORD=" + secret + " and all tests pass."
	say("user", object{"type": "text", "text": "Fix the login with password: \"" + secret + ". " + secret + "\" and get the tests passing. Create db.env with:\n" + forms})
	call("Write", object{"file_path": "login.go", "content": forms}, "ok")
	call("mcp__vault__put", object{"api_key": secret + "ee", "text": forms}, forms)
	call("TodoWrite", object{"todos": []object{{"content": "Log in with mysql -p" + secret, "status": "pending"}}}, "ok")
	call("Bash", object{"command": "DB_PASSWORD=" + secret + " go test ./..."}, "Exit code 1\n"+failure)
	say("assistant", object{"type": "text", "text": last})
	if err := os.WriteFile(path, session, 0o600); err != nil {
		t.Fatal(err)
	}

	leak := regexp.MustCompile(`.{0,80}` + secret + `.{0,20}`)
	inspect := func(what string, content []byte) {
		for _, found := range leak.FindAll(content, -1) {
			t.Errorf("%s shows %q", what, found)
		}
	}
	stop, _ := json.Marshal(object{"hook_event_name": "Stop", "session_id": "s", "transcript_path": path, "cwd": home, "last_assistant_message": last})
	for _, args := range [][]string{
		{"hook", "--host", "claude"}, {"log", "--json"}, {"explain"}, {"explain", "--case"},
		{"audit", path, "--json", "--html", filepath.Join(home, "audit.html")},
		{"check", path, "--json"},
		{"check", path, "--show-prompt"},
		{"check", path, "--show-prompt", "--policy", "reminder"},
		{"check", path, "--show-prompt", "--policy", "evidence"},
		{"check", path, "--show-prompt", "--policy", "mission"},
	} {
		cmd := exec.Command("doneyet", args...)
		cmd.Dir, cmd.Stdin = home, strings.NewReader(string(stop))
		// A verifier buys a long deadline, so that a busy machine does not change the verdict.
		cmd.Env = []string{"HOME=" + home, "USERPROFILE=" + home, "DONEYET_VERIFY=exit 1"}
		out, _ := cmd.CombinedOutput() // an unfinished stop exits with 1
		if args[0] != "hook" && !strings.Contains(string(out), "[redacted]") {
			t.Errorf("%v quotes nothing: %s", args, out)
		}
		inspect(strings.Join(args, " "), out)
	}
	err := filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		inspect(entry.Name(), content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
