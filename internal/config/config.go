// Package config layers the settings: defaults, the user's file, a trusted
// project's file, the environment and flags.
package config

import "time"

// Settings are the effective settings.
type Settings struct {
	Policy string
	Model  string
	// Mode is "nudge" or "observe".
	Mode          string
	Verify        string
	VerifyTimeout time.Duration
	// ModelTimeout is the deadline for a stop when a model is set.
	ModelTimeout time.Duration
	ContextBytes int
	MaxNudges    int
	MaxPerGap    int
	SkipChecks   []string
	// Subagents has subagents' stops judged too.
	Subagents bool

	// Origins says where each setting that is not a default came from, by its key.
	Origins map[string]string
	// Notes are for the user to see, such as that a project's file is not trusted.
	Notes []string
}

// Load reads the settings that apply in the directory dir.
func Load(getenv func(string) string, dir string) (Settings, error) {
	return Settings{Policy: "auto", Model: "off", Mode: "nudge", VerifyTimeout: 2 * time.Minute, ModelTimeout: 30 * time.Second}, nil
}

// StateDir is the folder for the decision log and other state.
func StateDir(getenv func(string) string) (string, error) {
	return getenv("HOME") + "/.local/state/doneyet", nil
}

// ProjectRoot is the top of the project that dir lies in.
func ProjectRoot(dir string) string { return dir }
