// Package config layers the settings: defaults, the user's file, a trusted
// project's file, the environment and flags.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/consult"
	"github.com/doneyet-dev/doneyet/internal/house"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/verify"
)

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
	// Ask is which stops a model is asked about under auto: "likely" or "open".
	Ask string
	// Workspace lets the hook and run look at the project's files.
	Workspace bool
	Rules     []house.Rule
	// ToolRoles says what the agent's own tools do, by their names.
	ToolRoles map[string]string

	// VerifyDir is where a verifier from a file or the environment runs: beside
	// the project's file if that names it, or else at the project's root.
	VerifyDir string
	// Origins says where each setting that is not a default came from, by its key.
	Origins map[string]string
	// Notes are for the user to see, such as that a project's file is not trusted.
	Notes []string
}

// Off is the value of the model or the verifier that means none.
const Off = "off"

// Defaults are the settings where nothing else is said.
func Defaults() Settings {
	return Settings{
		Policy: string(verdict.Auto), Model: Off, Mode: "nudge", Ask: "likely", Workspace: true,
		VerifyTimeout: verify.DefaultTimeout, ModelTimeout: 30 * time.Second,
		ContextBytes: consult.DefaultContextBytes,
		MaxNudges:    budget.DefaultPerObjective, MaxPerGap: budget.DefaultPerGap,
		ToolRoles: map[string]string{}, Origins: map[string]string{},
	}
}

// Load reads the settings that apply in the directory dir. With an error come
// the settings as far as they could be read.
func Load(getenv func(string) string, dir string) (Settings, error) {
	s := Defaults()
	s.VerifyDir = ProjectRoot(dir)
	err := errors.Join(s.loadUser(getenv), s.loadProject(getenv, dir), s.loadEnv(getenv))
	return s, err
}

func (s *Settings) loadUser(getenv func(string) string) error {
	path, err := UserFile(getenv)
	if errors.Is(err, errNoHome) {
		return nil
	}
	content, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return s.applyFile(path, content, s.VerifyDir)
}

func (s *Settings) loadProject(getenv func(string) string, dir string) error {
	for _, p := range projectFiles(getenv, dir) {
		if p.Standing != Trusted {
			s.Notes = append(s.Notes, p.note())
			continue
		}
		err := s.applyFile(p.Path, p.content, p.dir())
		if strings.HasPrefix(s.Origins["verify"], p.Path) {
			s.VerifyDir = p.dir()
		}
		return err
	}
	return nil
}

func (s *Settings) loadEnv(getenv func(string) string) error {
	for _, f := range s.fields() {
		name := "DONEYET_" + strings.ToUpper(f.key)
		if value := getenv(name); value != "" {
			if err := s.Set(f.key, value, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// Set gives the setting key a value, and records where that came from.
func (s *Settings) Set(key, value, origin string) error {
	var keys []string
	for _, f := range s.fields() {
		if f.key != key {
			keys = append(keys, f.key)
			continue
		}
		if err := f.value.set(strings.TrimSpace(value)); err != nil {
			// A flag or a variable is named after its setting.
			if !strings.HasSuffix(strings.ReplaceAll(strings.ToLower(origin), "-", "_"), key) {
				origin += ": " + key
			}
			return fmt.Errorf("%s: %w", origin, err)
		}
		s.Origins[key] = origin
		return nil
	}
	return fmt.Errorf("%s: %w", origin, unknown("setting", key, keys))
}

// An Entry is one setting, as it is shown to people.
type Entry struct {
	Key, Value string
	// Origin is empty for a default.
	Origin string
}

// Entries lists every setting.
func (s Settings) Entries() []Entry {
	var entries []Entry
	for _, f := range s.fields() {
		entries = append(entries, Entry{f.key, f.value.String(), s.Origins[f.key]})
	}
	return append(entries, s.tableEntries()...)
}
