package work

import "strings"

// CallInText returns the name of the markup if a message ends in a tool call
// that was written out as text, as weak models do, and otherwise "".
func CallInText(message string) string {
	message = strings.TrimSpace(message)
	for _, tag := range [...]string{"tool_call", "function_calls", "function_call", "invoke", "function"} {
		if strings.HasSuffix(message, "</"+tag+">") && contains(message, "<"+tag+">", "<"+tag+" name", "<function=") {
			return tag
		}
	}
	if strings.HasSuffix(message, "}") && strings.Contains(message, `"commands"`) && strings.Contains(message, `"keystrokes"`) {
		return "keystrokes"
	}
	return ""
}
