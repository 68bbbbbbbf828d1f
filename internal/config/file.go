package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
)

const maxFileBytes = 64 << 10

// readFile reads a small file. A cloned repository may hold a link to a pipe or
// a device in its place, which is never opened.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	content, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if len(content) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d KiB", path, maxFileBytes>>10)
	}
	return content, err
}

// applyFile applies the settings in content, whose rules are to run in dir.
func (s *Settings) applyFile(path string, content []byte, dir string) error {
	content = text.UTF8(content)
	var values map[string]any
	if err := toml.Unmarshal(content, &values); err != nil {
		return syntaxError(path, content, err)
	}
	names, lines := keyLines(content)
	seen := map[string]bool{}
	for _, name := range names {
		at := func(within ...any) string {
			return fmt.Sprintf("%s:%d", path, lines.of(append([]any{name}, within...)))
		}
		key := normalKey(name)
		var err error
		switch {
		case seen[key]:
			err = fmt.Errorf("%s: %s is set twice", at(), key)
		case key == ruleKey:
			err = s.applyRules(values[name], dir, at)
		case key == toolRolesKey:
			err = s.applyToolRoles(values[name], at)
		default:
			err = s.applyValue(key, values[name], at())
		}
		if err != nil {
			return err
		}
		seen[key] = true
	}
	return nil
}

func normalKey(name string) string { return strings.ReplaceAll(strings.ToLower(name), "-", "_") }

func (s *Settings) applyValue(key string, value any, origin string) error {
	spelled, ok := asText(value, key == "skip_checks")
	switch {
	case !ok && s.has(key):
		return fmt.Errorf("%s: %s: want a single value", origin, key)
	case !ok:
		return fmt.Errorf("%s: unknown table %q: the tables are [[rule]] and [tool_roles], and other settings go above them", origin, key)
	case value == true && (key == "verify" || key == "model"):
		return fmt.Errorf("%s: %s: want text in quotes, not true", origin, key)
	}
	return s.Set(key, spelled, origin)
}

// lineNumbers has the line of each key, by the path to it. A table of an array has its index there.
type lineNumbers map[string]int

// of falls back on the nearest table that has a line, as for a key written inline.
func (l lineNumbers) of(path []any) int {
	for len(path) > 1 && l[fmt.Sprint(path)] == 0 {
		path = path[:len(path)-1]
	}
	return l[fmt.Sprint(path)]
}

// keyLines finds what decoding forgets: the order of the top-level keys, and the lines of all.
func keyLines(content []byte) (names []string, lines lineNumbers) {
	lines = lineNumbers{}
	var parser unstable.Parser
	var table []any
	counts := map[string]int{}
	for parser.Reset(content); parser.NextExpression(); {
		e := parser.Expression()
		var path []any
		if e.Kind == unstable.KeyValue {
			path = slices.Clone(table)
		}
		line := 0
		for parts := e.Key(); parts.Next(); {
			path, line = append(path, string(parts.Node().Data)), parser.Shape(parts.Node().Raw).Start.Line
		}
		name := fmt.Sprint(path[0])
		if !slices.Contains(names, name) {
			names, lines[fmt.Sprint(path[:1])] = append(names, name), line
		}
		if e.Kind == unstable.ArrayTable {
			path = append(path, counts[name])
			counts[name]++
		}
		if e.Kind != unstable.KeyValue {
			table = path
		}
		lines[fmt.Sprint(path)] = line
	}
	return names, lines
}

// syntaxError quotes the line, so that a look-alike character shows, and says
// how a setting is written.
func syntaxError(path string, content []byte, err error) error {
	bad, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	number, _ := bad.Position()
	lines := strings.Split(string(content), "\n")
	line := strings.TrimSpace(lines[min(max(number, 1), len(lines))-1])
	advice := `write key = "value"`
	switch {
	case strings.Contains(err.Error(), "already defined"):
		advice = "keep one"
	case strings.Contains(line, `\`):
		advice = "put text with backslashes in 'single quotes'"
	}
	return fmt.Errorf("%s:%d: cannot read %+q: %s (%w)", path, number, text.Head(redact.Secrets(line), 80), advice, err)
}

// asText spells a TOML value as the environment would.
func asText(value any, list bool) (string, bool) {
	switch value := value.(type) {
	case map[string]any:
		return "", false
	case bool:
		// As a command, "false" would be a verifier that always fails.
		if !value {
			return Off, true
		}
	case []any:
		var items []string
		for _, item := range value {
			spelled, ok := asText(item, false)
			if !ok {
				return "", false
			}
			items = append(items, spelled)
		}
		return strings.Join(items, ","), list || len(items) == 0
	}
	return fmt.Sprint(value), true
}
