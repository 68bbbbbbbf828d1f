package work

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/text"
)

const (
	fence = "```"
	// maxMark is the longest tag or token that is looked at, and maxOpenings
	// bounds how many places in one message are tried as the start of JSON.
	maxMark     = 160
	maxOpenings = 16
)

// CallInText reports a message that ends in a tool call written out as text. It
// returns the word by which the call gave itself away, such as a tag's or the
// tool's name, or "". A user who asked for such text has usually used that word.
//
// Every model has its own markup, so this goes by shape: a tag, token or object
// that names a call, then arguments, and no prose after them. What stands in a
// code span, a quotation or a code block after a colon is only being shown.
func CallInText(message string) string {
	message = strings.TrimSpace(message)
	if strings.HasSuffix(message, fence) {
		return fencedCall(message)
	}
	if start := strings.Index(message, "*** Begin Patch\n"); start >= 0 && !contains(message[:start], fence) && contains(text.Tail(message, 30), "*** End Patch") {
		return "Begin Patch"
	}
	if _, call, _ := strings.Cut("\n"+message, "\nAction: "); strings.Count(call, "\n") == 1 && strings.Contains(call, "\nAction Input:") && !introducesExample(strings.TrimSuffix(message, "Action: "+call)) {
		return "Action Input"
	}
	for _, lastBreak := range [...]string{"\n\n", "\n"} {
		if argument := wrappedArguments(message, strings.LastIndex(message, lastBreak)+1); argument != "" {
			return argument
		}
	}
	if !hasSuffix(message, ">", "}", "]", ")") {
		return ""
	}
	fenced, offset, openings := false, 0, 0
	for line := range strings.Lines(message) {
		start, trimmed := offset, strings.TrimSpace(line)
		offset += len(line)
		if hasPrefix(trimmed, fence, "~~~") {
			fenced = !fenced
		}
		if fenced || hasPrefix(line, ">", "    ") {
			continue
		}
		at, name := markedCall(line, message[start:])
		if name == "" && openings < maxOpenings && contains(trimmed, "{", "(") {
			at, name = bareCall(line, message[start:], &openings)
		}
		if name != "" && introducesExample(message[:start+at]) {
			return ""
		} else if name != "" {
			return name
		}
	}
	return ""
}

// wrappedArguments finds an end of a message that is in some markup, whichever it is, and holds an argument that only tools take.
func wrappedArguments(message string, start int) string {
	end := strings.TrimSpace(message[start:])
	first, _ := utf8.DecodeRuneInString(end)
	last, _ := utf8.DecodeLastRuneInString(end)
	callee, _, calls := strings.Cut(end, `{"`)
	opens := calls && len(strings.Fields(callee)) == 1 && strings.ContainsAny(callee, "(=") || !unicode.IsLetter(first) && !unicode.IsDigit(first) && !strings.ContainsRune("{[`|>#*-\"", first)
	closes := last == '>' || unicode.Is(unicode.Pe, last)
	if !opens || !closes || hasSuffix(strings.TrimSpace(message[:start]), ":", "：") || introducesExample(message[:start]) || strings.Count(message[:start], fence)%2 == 1 {
		return ""
	}
	for _, argument := range [...]string{"command", "cmd", "file_path"} {
		if contains(end, `"`+argument+`"`, "<"+argument+">") {
			return argument
		}
	}
	return ""
}

// fencedCall accepts a closing code block that is labelled as a call, or that no words lead up to.
func fencedCall(message string) string {
	rest := strings.TrimSuffix(message, fence)
	at := strings.LastIndex(rest, fence)
	if at < 0 || introducesExample(rest[:at]) {
		return ""
	}
	label, body, _ := strings.Cut(rest[at+len(fence):], "\n")
	switch label = strings.TrimSpace(label); {
	case speaksOfCall(label) && contains(body, "{", "("):
		return label
	case !hasSuffix(strings.TrimSpace(rest[:at]), ":", "：") && oneOf(label, "", "json", "xml"):
		return CallInText(body)
	}
	return ""
}

func introducesExample(before string) bool {
	before = strings.ToLower(text.Tail(strings.TrimSpace(before), maxMark))
	before = before[strings.LastIndexByte(before, '\n')+1:]
	return contains(before, "example", "e.g.", "like this", "looks like", "look like", "format is", "format:", "syntax", "would be", "such as")
}

// markedCall finds the first tag or token in line that opens a call. rest is the message from line on.
func markedCall(line, rest string) (at int, name string) {
	inCode := false
	for i := range len(line) {
		switch line[i] {
		case '`':
			inCode = !inCode
		case '<', '[':
			if name := callMark(rest[i:]); name != "" && !inCode {
				return i, name
			}
		}
	}
	return 0, ""
}

// callMark returns the name of the mark that s starts with, if it opens a call that runs to the end of s.
func callMark(s string) string {
	closer := byte('>')
	if s[0] == '[' {
		closer = ']'
	}
	end := strings.IndexByte(s[:min(len(s), maxMark)], closer)
	if end < 2 || s[1] == ' ' || s[1] == '/' {
		return ""
	}
	inner, after := s[1:end], strings.TrimSpace(s[end+1:])
	next := after[:min(len(after), maxMark)]
	tag, attributes := inner, ""
	if i := strings.IndexAny(inner, " ="); i > 0 {
		tag, attributes = inner[:i], inner[i:]
	}
	name := strings.TrimFunc(tag, func(r rune) bool { return !unicode.IsLetter(r) })
	var opens bool
	switch {
	case s[0] == '[':
		labelled := speaksOfCall(tag) && (tag == strings.ToUpper(tag) || strings.Contains(inner, ":"))
		opens = labelled && !strings.HasPrefix(after, "(") && hasObject(inner+next)
	case hasPrefix(tag, "|", "｜"):
		// A model's own token says little, so the call may be named just after it.
		header, _, _ := strings.Cut(next, "<")
		callee, _, invokes := strings.Cut(header, "(")
		opens = (speaksOfCall(tag+" "+text.Head(header, maxMark/4)) || invokes && !strings.Contains(callee, " ") && strings.Contains(header, "=")) && contains(inner+next, "{", "(", "=")
	default:
		_, quoted, _ := strings.Cut(attributes, `="`)
		target, _, _ := strings.Cut(quoted, `"`)
		named := speaksOfCall(name) || isToolName(name) || isToolName(target)
		opens = named && (strings.HasSuffix(s, ">") && holdsArguments(name, attributes, next) || strings.HasSuffix(s, "}") && hasObject(next))
	}
	if !opens {
		return ""
	}
	return name
}

// holdsArguments tells a tag that wraps arguments from one that wraps, or is mentioned in, prose.
func holdsArguments(name, attributes, next string) bool {
	first, _, _ := strings.Cut(next, " ")
	return strings.Contains(attributes, "=") || isShellName(name) || strings.ContainsAny(first, "<{[(")
}

func hasObject(s string) bool {
	_, inside, ok := strings.Cut(s, "{")
	return ok && hasPrefix(strings.TrimSpace(inside), `"`, "'", "}")
}

func lettersOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) })
}

// speaksOfCall reports whether a name has a word for calling, and is not that of a call's result.
func speaksOfCall(name string) bool {
	words := lettersOf(name)
	for _, w := range words {
		if hasPrefix(w, "tool", "function", "invoke", "calling") && !hasPrefix(w, "toolt", "toolb", "toolc", "functional") || oneOf(w, "call", "calls", "toolcall", "toolcalls") {
			return !namesResult(words)
		}
	}
	return false
}

// isToolName recognises a name such as read_file: an order, in more than one word.
func isToolName(name string) bool {
	words := lettersOf(name)
	return isShellName(name) || len(words) > 1 && strings.Contains(name, "_") && !namesResult(words) &&
		(oneOf(words[0], "run", "execute", "use", "apply") || readsByName(words[:1]) || writesByName(words[:1]))
}

func isShellName(name string) bool { return oneOf(strings.ToLower(name), "bash", "shell") }

func namesResult(words []string) bool {
	return anyOf(words, "result", "results", "response", "output", "summary", "report", "item", "used")
}

// bareCall finds a call with no markup around it: JSON, or the syntax of a function call.
func bareCall(line, rest string, openings *int) (at int, name string) {
	head := strings.TrimSpace(line)
	if open := strings.IndexAny(head, "({"); open > 0 && !strings.ContainsAny(head[:open], " `") {
		callee := strings.Trim(head[:open], "[")
		alone := len(strings.TrimSpace(rest)) == len(head) && contains(head[open:], "=", ":")
		if alone && (speaksOfCall(callee) && strings.ContainsAny(callee, ".:") || head[0] == '[' && isToolName(callee)) {
			return 0, callee
		}
	}
	at = strings.IndexAny(line, "[{")
	if at < 0 || strings.Contains(line[:at], "`") {
		return 0, ""
	}
	*openings++
	var value any
	if json.Unmarshal([]byte(withoutClosers(rest[at:])), &value, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil {
		return 0, ""
	}
	object, _ := value.(map[string]any)
	if object != nil && strings.EqualFold(strings.TrimSpace(line[:at]), "Action Input:") {
		return 0, "action input"
	}
	return at, calledIn(value)
}

// OnlyMarkup reports whether a message is nothing but stray closing tags and tokens, such as "</think>".
func OnlyMarkup(message string) bool {
	return hasPrefix(message, "</", "<|") && withoutClosers(message) == ""
}

// withoutClosers cuts the tags, tokens and parentheses off the end of s.
func withoutClosers(s string) string {
	for {
		s = strings.TrimRight(s, ") \n")
		open := strings.LastIndexByte(s, '<')
		if open < 0 || !strings.HasSuffix(s, ">") {
			return s
		}
		s = s[:open]
	}
}

// calledIn returns the tool that a JSON value calls: an object with a name and arguments, and little else.
func calledIn(value any) string {
	const maxMembers = 5
	if list, ok := value.([]any); ok && len(list) > 0 {
		return calledIn(list[0])
	}
	object, _ := value.(map[string]any)
	if len(object) > maxMembers || object["description"] != nil {
		return "" // data, or a tool's definition
	}
	name, hasArguments := "", false
	for key, member := range object {
		words := lettersOf(key)
		s, isText := member.(string)
		_, isObject := member.(map[string]any)
		switch {
		case key == "keystrokes" && isText:
			return key
		case anyOf(words, "arguments", "args", "parameters", "params", "input") && (isObject || hasObject(s)):
			hasArguments = true
		case isText && (oneOf(key, "name", "action", "recipient_name") || speaksOfCall(key)) && !strings.Contains(s, " "):
			name = max(name, s)
		case key == "commands" || speaksOfCall(key):
			if inner := calledIn(member); inner != "" {
				return inner
			}
		}
	}
	if !hasArguments {
		return ""
	}
	return name
}
