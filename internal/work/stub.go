package work

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// A Stub is a function whose body only stands in for code that was never written.
type Stub struct {
	Name string
	// Line is where the function starts in the content given, counting from 1.
	Line int
}

// maxStubLines bounds the code lines of a stub's header, and of its one statement.
const maxStubLines = 12

// Stubs finds the stubs in a source file or a fragment of one: functions that
// only raise "not implemented", or do nothing under a TODO comment. Tests, and
// methods that a base class leaves to its subclasses, have none.
func Stubs(file, content string) []Stub {
	if !contains(content, "mplemented", "IMPLEMENTED", "TODO", "todo", "FIXME") {
		return nil
	}
	return findStubs(file, content, false)
}

// StubsAndBlanks is like Stubs, and also finds the functions that are only "pass" or "...".
// Many are meant so, which only the request can tell.
func StubsAndBlanks(file, content string) []Stub { return findStubs(file, content, true) }

func findStubs(file, content string, blanks bool) []Stub {
	if !isSource(file) || isTest(slashed(file)) {
		return nil
	}
	hashComments := oneOf(path.Ext(file), ".py", ".rb", ".ex", ".exs", ".sh")
	lines := codeLines(content, hashComments)
	var stubs []Stub
	written := map[string]bool{}
	abstractAt := -1 // the indent of the abstract class that the line is in
	for i, l := range lines {
		if l.indent <= abstractAt {
			abstractAt = -1
		}
		if abstractAt < 0 && opensAbstractClass(l.code) {
			abstractAt = l.indent
		}
		name := functionName(l.code)
		if name == "" || abstractAt >= 0 || i > 0 && hasPrefix(lines[i-1].code, "@abstract", "@abc.", "@overload", "@singledispatch") {
			continue
		}
		body, todo, ok := onlyStatement(lines[i:], path.Ext(file) == ".py")
		blank := blanks && oneOf(body, "pass", "...") && !strings.HasPrefix(l.code, "class ")
		if ok && (saysUnwritten(body) || todo && doesNothing(body) || blank) {
			stubs = append(stubs, Stub{name, l.number})
		} else {
			written[name] = true
		}
	}
	return slices.DeleteFunc(stubs, func(s Stub) bool { return written[s.Name] })
}

// A codeLine is a line without its comments.
type codeLine struct {
	code           string
	number, indent int
	// todo means that a TODO comment is on the line, or is indented under it before the next code.
	todo bool
}

func codeLines(content string, hashComments bool) []codeLine {
	var lines []codeLine
	c, number := code{hash: hashComments}, 0
	inString := false
	for line := range strings.Lines(content) {
		number++
		trimmed := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		// Code in a long string is data. A docstring opens its line, and is left to uncommented.
		if c.closer == "" && (inString || !strings.HasPrefix(trimmed, `"""`)) && (strings.Count(line, `"""`)%2 == 1 || !hashComments && strings.Count(line, "`")%2 == 1) {
			inString = !inString
			lines = append(lines, codeLine{code: `""`, number: number, indent: indent})
			continue
		}
		if inString {
			continue
		}
		kept := withoutInnerComment(strings.TrimSpace(c.uncommented(trimmed)))
		todo := contains(strings.Replace(trimmed, kept, "", 1), "TODO", "FIXME")
		if n := len(lines); kept != "" {
			lines = append(lines, codeLine{kept, number, indent, todo})
		} else if todo && n > 0 && indent > lines[n-1].indent {
			lines[n-1].todo = true
		}
	}
	return lines
}

func withoutInnerComment(line string) string {
	before, rest, _ := strings.Cut(line, "/* ")
	if _, after, closed := strings.Cut(rest, "*/"); closed {
		return before + after
	}
	return line
}

func opensAbstractClass(line string) bool {
	_, declared, isClass := strings.Cut(" "+line, " class ")
	name, parents, _ := strings.Cut(declared, "(")
	return isClass && (strings.Contains(line, "abstract ") || contains(parents, "ABC", "Protocol") || contains(name, "Base", "Abstract", "Interface", "Mixin")) &&
		!contains(name, " extends ", " implements ", " < ", " : ") || hasPrefix(line, "trait ", "pub trait ")
}

func isIdentifier(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// functionName returns the name of the function that a line starts to define, or "".
func functionName(line string) string {
	if receiver, ok := strings.CutPrefix(line, "func ("); ok {
		_, rest, _ := strings.Cut(receiver, ")")
		line = "func" + rest
	}
	head, _, called := strings.Cut(line, "(")
	words := strings.FieldsFunc(head, func(r rune) bool { return !isIdentifier(r) })
	for i, w := range words {
		if oneOf(w, "def", "fn", "func", "fun", "function") && i+1 < len(words) {
			return words[i+1]
		}
	}
	switch {
	case !called || len(words) == 0 || anyOf(words, "if", "for", "while", "switch", "catch", "return", "else", "new", "match", "with", "await", "func", "throw", "using"):
		return ""
	case anyOf(words[:len(words)-1], "const", "let") && strings.Contains(line, "=>") && hasSuffix(strings.TrimSpace(head), "=", "async"):
		return word(words, 1+leadingExport(words))
	case strings.ContainsAny(head, "=.") || strings.Contains(line, "=>") || strings.Contains(line, "function"):
		return ""
	case strings.Contains(line, "{") || len(words) > 1 && !strings.HasSuffix(line, ";"):
		return words[len(words)-1] // a method, or a function in the manner of C
	}
	return ""
}

func leadingExport(words []string) int {
	if words[0] == "export" {
		return 1
	}
	return 0
}

// onlyStatement returns the body of the function that starts at lines[0], if it is one statement or none.
func onlyStatement(lines []codeLine, python bool) (body string, todo, ok bool) {
	header, rest, todo := takeStatement(lines)
	opener := "{"
	if python {
		opener = ":"
	}
	if _, inline, found := strings.Cut(afterParameters(header), opener); found && strings.TrimSpace(inline) != "" {
		return strings.Trim(inline, " };"), todo, true
	}
	if len(rest) > 0 && rest[0].code == "{" {
		todo, rest = todo || rest[0].todo, rest[1:]
	}
	if len(rest) > 0 && rest[0].indent > lines[0].indent {
		var marked bool
		body, rest, marked = takeStatement(rest)
		todo = todo || marked
	}
	// A fragment may end in the middle of a function, unless its end goes unmarked.
	ended := len(rest) == 0 && python && body != "" || len(rest) > 0 && rest[0].indent <= lines[0].indent
	return strings.TrimSuffix(body, ";"), todo, ended
}

// takeStatement joins lines until their round brackets are closed.
func takeStatement(lines []codeLine) (statement string, rest []codeLine, todo bool) {
	for i, l := range lines[:min(len(lines), maxStubLines)] {
		statement, rest, todo = statement+l.code, lines[i+1:], todo || l.todo
		if strings.Count(statement, "(") <= strings.Count(statement, ")") {
			break
		}
	}
	return statement, rest, todo
}

func afterParameters(header string) string {
	depth := 0
	for i, r := range header {
		switch r {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return header[i+1:]
			}
		}
	}
	return ""
}

// saysUnwritten recognises a statement that fails because the code is missing.
func saysUnwritten(statement string) bool {
	lower := strings.ToLower(statement)
	fails := hasPrefix(lower, "raise ", "throw ", "panic(", "panic!(", "todo!(", "todo(", "unimplemented!(", "fatalerror(") ||
		strings.HasPrefix(lower, "return ") && contains(lower, "errors.new(", "errorf(")
	onPurpose := contains(lower, "subclass", "overrid", "abstract", "support", "must ", "should ", "instead")
	return fails && !onPurpose && contains(lower, "notimplemented", "not implemented", "not yet implemented", "unimplemented", `"todo`, "'todo", "todo!(", "todo(")
}

func doesNothing(statement string) bool {
	values, returns := strings.CutPrefix(statement, "return")
	if !returns {
		return oneOf(statement, "", "pass", "...")
	}
	return every(strings.FieldsFunc(values, func(r rune) bool { return r == ',' || r == ' ' }), func(value string) bool {
		return oneOf(value, "None", "nil", "null", "undefined", "[]", "{}", `""`, "''", "0", "false", "False", "true", "True")
	})
}
