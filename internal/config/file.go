package config

import (
	"errors"
	"fmt"
	"io"
	"os"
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

func (s *Settings) applyFile(path string, content []byte) error {
	content = text.UTF8(content)
	var values map[string]any
	if err := toml.Unmarshal(content, &values); err != nil {
		return syntaxError(path, content, err)
	}
	// Decoding forgets the lines, so a second pass finds them.
	var parser unstable.Parser
	seen := map[string]bool{}
	for parser.Reset(content); parser.NextExpression(); {
		parts := parser.Expression().Key()
		parts.Next()
		name := string(parts.Node().Data)
		origin := fmt.Sprintf("%s:%d", path, parser.Shape(parts.Node().Raw).Start.Line)
		key := strings.ReplaceAll(strings.ToLower(name), "-", "_")
		value, ok := asText(values[name], key == "skip_checks")
		switch {
		case !ok && s.has(key):
			return fmt.Errorf("%s: %s: want a single value", origin, key)
		case !ok && isTable(values[name]):
			return fmt.Errorf("%s: unknown table %q: write each setting as key = value, outside any table", origin, name)
		case values[name] == true && (key == "verify" || key == "model"):
			return fmt.Errorf("%s: %s: want text in quotes, not true", origin, key)
		case seen[key]:
			return fmt.Errorf("%s: %s is set twice", origin, key)
		}
		seen[key] = true
		if err := s.Set(key, value, origin); err != nil {
			return err
		}
	}
	return nil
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

func isTable(value any) bool {
	_, ok := value.(map[string]any)
	return ok
}
