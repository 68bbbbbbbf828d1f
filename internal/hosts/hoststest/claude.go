package hoststest

import (
	"fmt"
	"strings"
)

// ClaudeRow is a record of Claude Code, with any extra members.
func ClaudeRow(kind, id, parent, content string, extra ...string) string {
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parentUuid":%q,"message":{"content":%s}%s}`,
		kind, id, parent, content, strings.Join(append([]string{""}, extra...), ","))
}

// ClaudeUse is the record of a call, whose ID is the row's.
func ClaudeUse(id, parent, name, input string) string {
	return ClaudeRow("assistant", id, parent, fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":%q,"input":%s}]`, id, name, input))
}

// ClaudeResult is the record of a call's result.
func ClaudeResult(id, call, text string, isError bool, extra ...string) string {
	return ClaudeRow("user", id, call, fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}]`, call, text, isError), extra...)
}
