//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/e2e/scripted"
)

type object = map[string]any

// A host is how to point one real agent at the scripted model, and what its
// tools are called. $URL in env and files is the model's address.
type host struct {
	name string
	env  []string
	// files are written into the home folder.
	files map[string]string
	// setUp, if set, is a command line that is run first.
	setUp string
	// proxied puts "doneyet proxy" at $URL.
	proxied bool
	// headless is a command line, with $PROMPT where the request goes.
	headless string
	// latest is what makes it go on with the latest session.
	latest string

	shell  func(command string) scripted.Reply
	create func(path, content string) scripted.Reply
	// finish is set where a turn ends on a call.
	finish func(words string) scripted.Reply
}

const claudeKey = "scripted-key-00000000000000000000"

var claude = host{
	name: "claude",
	env: []string{
		"ANTHROPIC_BASE_URL=$URL", "ANTHROPIC_API_KEY=" + claudeKey, "CLAUDE_CODE_MAX_RETRIES=0",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
	},
	headless: "claude -p $PROMPT --permission-mode acceptEdits --allowedTools Read Bash",
	latest:   "--continue",
	shell:    shellTool("Bash"),
	create:   createTool("Write", "file_path", "content"),
}

var codex = host{
	name: "codex",
	env:  []string{"SCRIPTED_KEY=dummy"},
	files: map[string]string{".codex/config.toml": `model_provider = "scripted"
check_for_update_on_startup = false
[analytics]
enabled = false
[model_providers.scripted]
name = "scripted"
base_url = "$URL/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
`},
	headless: "codex exec --dangerously-bypass-hook-trust -s danger-full-access $PROMPT",
	latest:   "resume --last",
	shell: func(command string) scripted.Reply {
		return codexScript(fmt.Sprintf("exec_command({cmd: %q, login: false, yield_time_ms: 30000})", command))
	},
	create: func(path, content string) scripted.Reply {
		patch := "*** Begin Patch\n*** Add File: " + path + "\n+" + content + "*** End Patch"
		return codexScript(fmt.Sprintf("apply_patch(%q)", patch))
	},
}

var gemini = host{
	name: "gemini",
	env: []string{
		"GOOGLE_GEMINI_BASE_URL=$URL", "GEMINI_API_KEY=dummy", "GEMINI_CLI_NO_RELAUNCH=true", "GEMINI_CLI_TRUST_WORKSPACE=true",
	},
	files: map[string]string{".gemini/settings.json": `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}
}`},
	headless: "gemini --approval-mode yolo -m gemini-2.5-pro -p $PROMPT",
	latest:   "--resume latest",
	shell:    shellTool("run_shell_command"),
	create:   createTool("write_file", "file_path", "content"),
}

var opencode = host{
	name: "opencode",
	env: []string{
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_SHARE=1", "npm_config_offline=true",
	},
	files: map[string]string{".config/opencode/opencode.json": `{
  "model": "scripted/model", "small_model": "scripted/model", "enabled_providers": ["scripted"],
  "autoupdate": false, "share": "disabled", "permission": "allow",
  "provider": {"scripted": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "$URL/v1", "apiKey": "dummy"},
    "models": {"model": {"limit": {"context": 100000, "output": 4000}}}}}
}`},
	headless: "opencode run --agent build $PROMPT",
	latest:   "--continue",
	shell:    shellTool("bash"),
	create:   createTool("write", "filePath", "content"),
}

var copilot = host{
	name: "copilot",
	env: []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=scripted",
		"COPILOT_PROVIDER_TYPE=openai", "COPILOT_PROVIDER_BASE_URL=$URL/v1", "COPILOT_PROVIDER_API_KEY=dummy",
	},
	headless: "copilot -p $PROMPT --allow-all-tools",
	latest:   "--continue",
	shell:    shellTool("bash"),
	create:   createTool("create", "path", "file_text"),
}

var qwen = host{
	name: "qwen",
	env:  []string{"OPENAI_BASE_URL=$URL/v1", "OPENAI_API_KEY=dummy", "OPENAI_MODEL=scripted", "QWEN_CODE_SUPPRESS_YOLO_WARNING=1"},
	files: map[string]string{".qwen/settings.json": `{
  "security": {"auth": {"selectedType": "openai"}}, "general": {"enableAutoUpdate": false},
  "privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false},
  "memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false, "enableAutoSkill": false},
  "ui": {"enableFollowupSuggestions": false}
}`},
	headless: "qwen --yolo $PROMPT",
	latest:   "--continue",
	shell:    shellTool("run_shell_command"),
	create:   createTool("write_file", "file_path", "content"),
}

var pi = host{
	name: "pi",
	env:  []string{"PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0"},
	files: map[string]string{
		".pi/agent/settings.json": `{"defaultProvider": "scripted", "defaultModel": "model"}`,
		".pi/agent/models.json": `{"providers": {"scripted":
  {"baseUrl": "$URL/v1", "api": "openai-completions", "apiKey": "dummy", "models": [{"id": "model"}]}}}`,
	},
	headless: "pi -p $PROMPT",
	latest:   "--continue",
	shell: func(command string) scripted.Reply {
		return scripted.Reply{Tool: "bash", Input: object{"command": command}}
	},
	create: createTool("write", "path", "content"),
}

var allHosts = []host{claude, codex, gemini, opencode, copilot, qwen, pi}

// each runs test for those of hosts that were asked for.
func each(t *testing.T, hosts []host, test func(*testing.T, host)) {
	t.Parallel()
	for _, h := range hosts {
		if slices.Contains(strings.Fields(*hostNames), h.name) {
			t.Run(h.name, func(t *testing.T) {
				t.Parallel()
				test(t, h)
			})
		}
	}
}

func (h host) programs() string {
	switch h.name {
	case "python":
		return filepath.Join("..", ".cache", "python", "bin")
	case "mini":
		return filepath.Join("..", ".cache", "hosts", h.name, "bin")
	}
	return filepath.Join("..", ".cache", "hosts", h.name, "node_modules", ".bin")
}

// command is the headless command line for a request.
func (h host) command(request string) []string {
	argv := strings.Fields(h.headless)
	argv[slices.Index(argv, "$PROMPT")] = request
	return argv
}

// continued is the command line for a request in the latest session.
func (h host) continued(request string) []string {
	argv := h.command(request)
	at := slices.IndexFunc(argv, func(word string) bool { return word == "-p" || word == request })
	return slices.Insert(argv, at, strings.Fields(h.latest)...)
}

func shellTool(name string) func(string) scripted.Reply {
	return func(command string) scripted.Reply {
		return scripted.Reply{Tool: name, Input: object{"command": command, "description": "Run a command"}}
	}
}

func createTool(name, pathKey, contentKey string) func(path, content string) scripted.Reply {
	return func(path, content string) scripted.Reply {
		return scripted.Reply{Tool: name, Input: object{pathKey: path, contentKey: content}}
	}
}

// Codex's models call tools from JavaScript.
func codexScript(call string) scripted.Reply {
	return scripted.Reply{Tool: "exec", Input: "text(await tools." + call + ");"}
}
