package model

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// Gemini CLI has no flags for these, so they are the room's project settings.
func geminiSettings(schema string) string {
	return `{"hooksConfig":{"enabled":false},"tools":{"core":[]},"skills":{"enabled":false},` +
		`"context":{"includeDirectoryTree":false,"fileName":"DONEYET-NO-MEMORY.md"},` +
		`"modelConfigs":{"customOverrides":[{"match":{"isChatModel":true},"modelConfig":{"generateContentConfig":` +
		`{"responseMimeType":"application/json","responseJsonSchema":` + schema + `}}}]}}`
}

func askGemini(ctx context.Context, r room, id string, q Question) (reply, error) {
	if err := r.write(map[string]string{instructionsFile: q.System, ".gemini/settings.json": geminiSettings(q.Schema)}); err != nil {
		return reply{}, err
	}
	userHome := agentHome("GEMINI_CLI_HOME", "")
	home := standIn{real: filepath.Join(userHome, ".gemini"), path: r.path("home/.gemini")}
	hidden := home.build("GEMINI.md") && os.Symlink(filepath.Join(userHome, ".env"), r.path("home/.env")) == nil
	command := func(args ...string) *exec.Cmd {
		cmd := r.command("gemini", append(args, "-e", "none", "--allowed-mcp-server-names", "none")...)
		// With --skip-trust in place of the variable, the settings would be ignored.
		cmd.Env = append(cmd.Env, "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_SYSTEM_MD="+r.path(instructionsFile))
		if hidden {
			cmd.Env = append(cmd.Env, "GEMINI_CLI_HOME="+r.path("home"))
		}
		return cmd
	}
	out, runErr := run(ctx, command("-m", cmp.Or(id, "flash"), "-o", "json", "-p", "Give your answer."), q.Prompt)
	runErr = cmp.Or(runErr, home.keep("oauth_creds.json"))
	var result struct {
		Session  string `json:"session_id"`
		Response string `json:"response"`
		Error    struct {
			Message string `json:"message"`
		} `json:"error"`
		Stats struct {
			Models map[string]struct {
				Tokens struct {
					Prompt     int `json:"prompt"`
					Candidates int `json:"candidates"`
					Thoughts   int `json:"thoughts"`
				} `json:"tokens"`
			} `json:"models"`
		} `json:"stats"`
	}
	if err := decode(out, &result); err != nil {
		return reply{}, cmp.Or(runErr, err)
	}
	if result.Session != "" {
		// A session is always saved. The answer stands even if it cannot be removed.
		_, _ = run(ctx, command("--delete-session", result.Session), "")
	}
	answer := reply{text: result.Response}
	for _, used := range result.Stats.Models {
		answer.input += used.Tokens.Prompt
		answer.output += used.Tokens.Candidates + used.Tokens.Thoughts
	}
	if result.Error.Message != "" {
		return answer, reported(result.Error.Message)
	}
	return answer, runErr
}
