package config

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/doneyet-dev/doneyet/internal/text"
)

// WithSetting returns a settings file's content with key set to a string, and all else as it was.
func WithSetting(path string, content []byte, key, value string) ([]byte, error) {
	content = text.UTF8(content)
	s := Defaults()
	if err := s.applyFile(path, content, ""); err != nil {
		return nil, err
	}
	line, err := toml.Marshal(map[string]string{key: value})
	if err != nil {
		return nil, err
	}
	if bytes.Contains(content, []byte("\r\n")) {
		line = bytes.ReplaceAll(line, []byte("\n"), []byte("\r\n"))
	}
	// A new setting goes first, since at the end it would belong to the last table.
	lines := slices.Insert(slices.Collect(bytes.Lines(content)), 0, line)
	names, places := keyLines(content)
	if i := slices.IndexFunc(names, func(name string) bool { return normalKey(name) == key }); i >= 0 {
		lines[0], lines[places.of([]any{names[i]})] = nil, line
	}
	edited := bytes.Join(lines, nil)
	if err := s.applyFile(path, edited, ""); err != nil {
		return nil, fmt.Errorf("%s: cannot replace %s, whose value has several lines", path, key)
	}
	return edited, nil
}
