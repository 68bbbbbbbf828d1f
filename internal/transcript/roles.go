package transcript

import (
	"cmp"
	"fmt"
	"strings"
)

// The roles: what the user says that one of the agent's own tools does.
const (
	Reads  = "read"
	Edits  = "edit"
	Checks = "check"
	Acts   = "effect"
)

// Roles holds the roles of tools, by the tools' names in lower case.
type Roles map[string]string

// ParseRoles vets roles as a user wrote them.
func ParseRoles(written map[string]string) (Roles, error) {
	if len(written) == 0 {
		return nil, nil
	}
	roles := make(Roles, len(written))
	for tool, word := range written {
		switch role := strings.ToLower(word); role {
		case Reads, Edits, Checks, Acts:
			roles[strings.ToLower(tool)] = role
		default:
			return nil, fmt.Errorf("the tool %q has the role %q: want read, edit, check or effect", tool, word)
		}
	}
	return roles, nil
}

// Of returns the role of a tool, named with or without its namespace, or "".
func (r Roles) Of(tool string) string {
	if len(r) == 0 {
		return ""
	}
	tool = strings.ToLower(tool)
	return cmp.Or(r[tool], r[bareName(tool)])
}

// Over returns r's roles, and those of base for the tools that r does not name.
func (r Roles) Over(base Roles) Roles {
	if len(base) == 0 {
		return r
	}
	all := make(Roles, len(r)+len(base))
	for _, roles := range [...]Roles{base, r} {
		for tool, role := range roles {
			all[strings.ToLower(tool)] = role
		}
	}
	return all
}

// Words returns the words of the tool's name in lower case, without its namespace.
func (c *Call) Words() []string { return wordsOf(bareName(c.Name)) }

// bareName drops a namespace, as in "functions.shell" or "mcp__files__write_file".
func bareName(tool string) string {
	if i := strings.LastIndex(tool, "__"); i >= 0 {
		tool = tool[i+2:]
	}
	return tool[strings.LastIndexAny(tool, "./:")+1:]
}

func rolesIn(object Value) (Roles, error) {
	written := map[string]string{}
	for tool, role := range object.Members() {
		written[tool.Text(LabelLimit)] = role.Text(LabelLimit)
	}
	roles, err := ParseRoles(written)
	if err != nil {
		return nil, fmt.Errorf(`"tool_roles": %w`, err)
	}
	return roles, nil
}
