package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/house"
)

// The two settings that are tables.
const (
	ruleKey      = "rule"
	toolRolesKey = "tool_roles"
)

const maxRules = 32

// A locator names the file and line of a key, given the path to it.
type locator func(path ...any) string

// applyRules adds a file's rules. One with the name of an earlier file's takes its place.
func (s *Settings) applyRules(value any, dir string, at locator) error {
	tables, ok := value.([]any)
	if !ok {
		return fmt.Errorf("%s: write each rule under [[rule]], with two brackets", at())
	}
	var names []string
	for i, table := range tables {
		r, key, err := readRule(table)
		switch {
		case err != nil:
			return fmt.Errorf("%s: rule: %w", at(i, key), err)
		case slices.Contains(names, r.Name):
			return fmt.Errorf("%s: there is already a rule named %q", at(i, "name"), r.Name)
		case i == maxRules:
			return fmt.Errorf("%s: a file may have %d rules at most", at(i), maxRules)
		}
		r.Dir, names = dir, append(names, r.Name)
		s.Rules = append(slices.DeleteFunc(s.Rules, func(old house.Rule) bool { return old.Name == r.Name }), r)
		s.Origins[ruleKey+"."+r.Name] = at(i)
	}
	return nil
}

// readRule returns, with an error, the key that is at fault.
func readRule(table any) (r house.Rule, key string, err error) {
	values, ok := table.(map[string]any)
	if !ok {
		return r, "", errors.New("write each rule under [[rule]]")
	}
	texts := map[string]*string{"name": &r.Name, "run": &r.Run, "message": &r.Message}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		text, isText := values[key].(string)
		switch to := texts[normalKey(key)]; {
		case normalKey(key) == "paths":
			r.Paths, err = readPatterns(values[key])
		case to == nil:
			err = fmt.Errorf("%w (other settings go above the first table)", unknown("key", key, []string{"name", "paths", "run", "message"}))
		case !isText:
			err = fmt.Errorf("%s: want text in quotes", key)
		default:
			*to = strings.TrimSpace(text)
		}
		if err != nil {
			return r, key, err
		}
	}
	switch {
	case r.Name == "":
		err = errors.New(`it needs a name, such as name = "no-print"`)
	case r.Run == "":
		err = fmt.Errorf(`%q needs a command, such as run = "make lint"`, r.Name)
	}
	return r, "", err
}

func readPatterns(value any) (patterns []string, err error) {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	for _, entry := range list {
		pattern, _ := entry.(string)
		if !house.ValidPattern(pattern) {
			return nil, fmt.Errorf(`paths: want patterns inside the project, such as "src/**/*.py", not %q`, fmt.Sprint(entry))
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

func (s *Settings) applyToolRoles(value any, at locator) error {
	table, ok := value.(map[string]any)
	if !ok {
		return fmt.Errorf(`%s: write each tool under [tool_roles], as in run_suite = "check"`, at())
	}
	for _, tool := range slices.Sorted(maps.Keys(table)) {
		role, _ := table[tool].(string)
		if role = strings.ToLower(role); !slices.Contains([]string{"read", "edit", "check", "effect"}, role) {
			return fmt.Errorf(`%s: tool_roles: %s: want "read", "edit", "check" or "effect" (a name with a dot goes in quotes, and other settings above the first table)`, at(tool), tool)
		}
		s.ToolRoles[tool], s.Origins[toolRolesKey+"."+tool] = role, at(tool)
	}
	return nil
}

// tableEntries lists each part of each rule, and each tool's role.
func (s Settings) tableEntries() []Entry {
	var entries []Entry
	for _, r := range s.Rules {
		key := ruleKey + "." + r.Name
		entries = append(entries,
			Entry{key + ".paths", cmp.Or(strings.Join(r.Paths, ", "), "any code"), s.Origins[key]},
			Entry{key + ".run", r.Run, s.Origins[key]})
		if r.Message != "" {
			entries = append(entries, Entry{key + ".message", r.Message, s.Origins[key]})
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(s.ToolRoles)) {
		key := toolRolesKey + "." + tool
		entries = append(entries, Entry{key, s.ToolRoles[tool], s.Origins[key]})
	}
	return entries
}
