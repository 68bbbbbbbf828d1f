package model

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/doneyet-dev/doneyet/internal/text"
)

func askCodex(ctx context.Context, r room, id string, q Question) (reply, error) {
	const schemaFile = "schema.json"
	if err := r.write(map[string]string{instructionsFile: q.System, schemaFile: q.Schema}); err != nil {
		return reply{}, err
	}
	// Codex keeps a tool or two whatever it is told, hence the read-only sandbox.
	args := []string{"exec", "--json", "--ephemeral", "--skip-git-repo-check", "-s", "read-only", "--output-schema", r.path(schemaFile)}
	if id != "" {
		args = append(args, "-m", id)
	}
	for _, name := range []string{"hooks", "shell_tool", "multi_agent", "goals", "apps", "plugins", "view_image", "sleep_tool", "image_generation"} {
		args = append(args, "--disable", name)
	}
	for _, setting := range []string{
		"model_instructions_file=" + strconv.Quote(r.path(instructionsFile)), `model_reasoning_effort="low"`,
		"project_doc_max_bytes=0", `web_search="disabled"`, `approval_policy="never"`, "notify=[]",
		"skills.include_instructions=false", "include_permissions_instructions=false", "include_environment_context=false",
		"features.memories=false", "tools.experimental_request_user_input.enabled=false", "agents.enabled=false",
	} {
		args = append(args, "-c", setting)
	}
	home := standIn{real: agentHome("CODEX_HOME", ".codex"), path: r.path("home")}
	settings := readCodexSettings(home.real)
	var servers []string
	for name := range settings.Servers {
		servers = append(servers, strconv.Quote(name)+"={enabled=false}")
	}
	args = append(args, "-c", "mcp_servers={"+strings.Join(servers, ",")+"}")
	cmd := r.command("codex", append(args, "-")...)
	// A login in the system's keyring is filed under the real folder's path.
	if cmp.Or(settings.LoginStore, "file") == "file" && home.build("AGENTS.md", "AGENTS.override.md") {
		cmd.Env = append(cmd.Env, "CODEX_HOME="+home.path)
	}
	out, err := run(ctx, cmd, q.Prompt)
	err = cmp.Or(err, home.keep("auth.json"))
	var answer reply
	for line := range bytes.Lines(out) {
		var event struct {
			Type string `json:"type"`
			Item struct {
				Type string `json:"type"`
				Text string `json:"text"`
			} `json:"item"`
			Error struct {
				Message string `json:"message"`
			} `json:"error"`
			Usage struct {
				Input  int `json:"input_tokens"`
				Output int `json:"output_tokens"`
			} `json:"usage"`
		}
		switch {
		case decode(line, &event) != nil:
		case event.Type == "item.completed" && event.Item.Type == "agent_message":
			answer.text = event.Item.Text
		case event.Type == "turn.completed":
			answer.input, answer.output = event.Usage.Input, event.Usage.Output
		case event.Type == "turn.failed":
			err = reported(event.Error.Message)
		}
	}
	return answer, err
}

type codexSettings struct {
	Servers    map[string]any `toml:"mcp_servers"`
	LoginStore string         `toml:"cli_auth_credentials_store"`
}

// Codex itself reports a file that is broken.
func readCodexSettings(home string) (s codexSettings) {
	data, _ := os.ReadFile(filepath.Join(home, "config.toml"))
	_ = toml.Unmarshal(text.UTF8(data), &s)
	return s
}
