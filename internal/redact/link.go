package redact

import "strings"

// A link is how surely the text between a name and a value makes the one the other's.
type link uint8

const (
	beside   link = iota // blanks, a table's bar or "is": mostly prose
	argument             // setPassword("…") and the like: only a quoted value counts
	assigned             // "=" or ":" as in code and configuration alike
	literal              // NAME=value and flags: the value is no expression
)

// secret finds the value that the name introduces.
func (n name) secret(s string) span {
	for _, linked := range [...]func(string, int) (int, link, bool){n.typed, n.operator, n.element, n.call, n.valueField, n.blank} {
		if start, l, ok := linked(s, n.to); ok {
			if secret := n.value(s, start, l); secret.found() {
				return secret
			}
		}
	}
	return span{}
}

// closers may end a name: os.environ["NAME"], **Name**, name[], name?.
const closers = quotes + `\])*?`

// operator reads "=", ":" and their relatives.
func (n name) operator(s string, i int) (int, link, bool) {
	from := skipAny(s, skipAny(s, i, closers), blanks)
	if at(s, i) == '[' {
		from = skipAny(s, i, "[0123456789] ")
	} else if accessors, _, ok := strings.Cut(near(s, from)[from:], "; } "); ok && strings.HasPrefix(accessors, "{ get") {
		from += len(accessors + "; } ")
	}
	for _, op := range [...]string{"===", "!==", "==", "!=", "||=", "??=", "||", "??", "or ", "?:", ":=", "?=", "=>", "<-", "->", ":-", "::", "=", ":**", ":", "："} {
		if !strings.HasPrefix(s[from:], op) {
			continue
		}
		after := from + len(op)
		start := skipAny(s, after, blanks)
		tight := from == i && start == after
		switch op {
		case "::":
			return 0, 0, false
		case "===", "!==", "==", "!=", "||", "??", "or ", "?:":
			return start, argument, true
		case "->":
			return start, beside, !tight
		case "=", ":-", ":=":
			if tight {
				return start, literal, true
			}
			if from == i && op == "=" && n.isCapitals() && !looksGenerated(bareAt(s, start), 6) {
				return start, argument, true // NAME= command
			}
		case ":":
			if tight && n.word == "pass" {
				return start, literal, strings.Contains(lineBefore(s, n.from), " -pass") // OpenSSL
			}
			if tight && n.role == password && (at(s, n.from-1) == '/' || n.isFlag() || isUpper(n.word[0])) && isLetter(at(s, start)) {
				return start, literal, true // a flag on Windows, or a Go struct in print
			}
			if tight && quoteAt(s, start) == "" {
				return start, beside, true // such as a file's name and line
			}
		}
		return onNextLine(s, start), assigned, true
	}
	return 0, 0, false
}

// onNextLine moves to a value that YAML's "|" or a formatter has put on the next line.
func onNextLine(s string, start int) int {
	if marks := skipAny(s, start, "|>-+("); endsLine(s, marks) {
		next := skipSpace(s, marks)
		if quote := quoteAt(s, next); quote != "" {
			if end, _ := closingQuote(near(s, next), next+len(quote), quote); at(s, end+len(quote)) != ':' && quote != "`" {
				return next
			}
		} else if in(at(s, start), "|>") || in(at(s, next-1), blanks) && looksRandom(bareAt(s, next)) {
			return next
		}
	}
	return start
}

// typed reads a declaration such as `name: string =` or `name string =`.
func (n name) typed(s string, i int) (int, link, bool) {
	const longestType = 32
	from := skipAny(s, i, ": ")
	end := skip(s[:min(len(s), from+longestType)], from, func(c byte) bool { return isAlnum(c) || in(c, " &'[]<>|?.") })
	kind := strings.ToLower(s[from:end])
	isText := strings.Contains(kind, "str") || strings.Contains(kind, "u8") || strings.Contains(kind, "byte") || strings.Contains(kind, "final")
	return skipAny(s, min(len(s), end+1), blanks), argument, from > i && isText && at(s, end) == '='
}

// element reads XML's <name>value</name> and <property name="name">value</property>.
func (n name) element(s string, i int) (int, link, bool) {
	end := i + len(quoteAt(s, i))
	if at(s, end) != '>' {
		return 0, 0, false
	}
	content := near(s, end)[end+1:]
	if strings.HasPrefix(content, "<![CDATA[") {
		return end + 1 + len("<![CDATA["), literal, true
	}
	if end > i {
		return end + 1, literal, strings.HasPrefix(content[max(0, strings.IndexByte(content, '<')):], "</prop") || strings.Contains(lineBefore(s, n.from), "<entry ") || strings.Contains(lineBefore(s, n.from), "<string ")
	}
	return end + 1, literal, in(at(s, n.from-1), "<:.") && strings.Contains(content, n.word+">")
}

// call reads setPassword("value"), put("name", "value") and ["--name", "value"].
func (n name) call(s string, i int) (int, link, bool) {
	if at(s, i) == '(' {
		verb, _ := firstPart(n.word)
		sets := listed(strings.ToLower(verb), " set with use ") || at(s, n.from-1) == '.' && !listed(strings.ToLower(verb), " get read find load fetch ")
		if sets {
			return i + 1, argument, true
		}
		return i + 1, beside, quoteAt(s, i+1) != ""
	}
	quote := quoteAt(s, i)
	comma := i + len(quote)
	if at(s, comma) != ',' {
		return 0, 0, false
	}
	start := skipSpace(s, comma+1)
	before := strings.TrimRight(s[max(0, n.from-reach):n.from], "abcdefghijklmnopqrstuvwxyz.#")
	before = strings.TrimRight(strings.TrimSuffix(before, quote), ": \t\n")
	if quote != "" && (n.isFlag() || strings.HasSuffix(before, "(") && isName(at(before, len(before)-2))) {
		return start, argument, true
	}
	return start, beside, quote != "" && looksRandom(strings.Trim(bareAt(s, start), quotes))
}

// valueField reads a name and a value that are fields side by side, as in
// Kubernetes, Terraform, XML settings and "secret set NAME --body".
func (n name) valueField(s string, i int) (int, link, bool) {
	const mostFields = 3
	for range mostFields {
		from := i
		for limit := min(len(s), i+reach); from < limit && (!isName(s[from]) || isEscapedSpace(s, from-1)) && !in(s[from], "}])=:|#"); {
			from++
		}
		to := skip(near(s, from), from, isName)
		switch field := strings.ToLower(s[from:to]); {
		case at(s, from-1) == '<' && listed(field, " string value "):
			return to + 1, literal, at(s, to) == '>'
		case listed(field, " --value --body -b --secret-string "):
			return skipAny(s, to, " ="), literal, true
		case listed(field, " value default defaultvalue parametervalue "):
			start, l, ok := n.operator(s, to)
			return start, l, ok && (l != literal || at(s, start) != '{')
		case field == "key" && at(s, from-1) == '/':
			i = to
		case listed(field, " type description sensitive ") && at(s, skipAny(s, to, blanks)) == '=':
			i = skip(near(s, to), to, func(c byte) bool { return c != '\n' && c != '\\' })
		default:
			return 0, 0, false
		}
	}
	return 0, 0, false
}

// blank reads a value that merely follows: after a flag, in "ENV NAME value", or in prose.
func (n name) blank(s string, i int) (int, link, bool) {
	from := skipAny(s, i, quotes+`\*`)
	start := skipAny(s, from, blanks+"|")
	if start == from || at(s, start) == '-' || at(s, n.from-1) == '/' || n.isPass() {
		return 0, 0, false
	}
	next := bareAt(s, start)
	if listed(next, " is was to as ") || next == "is:" {
		if start = skipAny(s, start+len(next), blanks); n.role == password && quoteAt(s, start) != "" {
			return start, argument, true
		}
		return start, beside, true
	}
	if user, _, ok := strings.Cut(near(s, start)[start:], " = "); ok && next == "FOR" && !strings.Contains(user, "\n") {
		return start + len(user+" = "), argument, true // SQL
	}
	switch {
	case from > i || strings.Contains(s[from:start], "|"):
		return start, beside, true
	case n.isFlag() && (isAlnum(at(s, n.from+1)) || isAlnum(at(s, n.from+2))) && !isCommonWord(next), n.isSetBy(lineBefore(s, n.from)) && !isCommonWord(next):
		return start, literal, true
	case quoteAt(s, start) != "" && at(s, start) != '`' && (n.isCapitals() || n.role == password || n.opensLine(s)):
		return start, argument, true
	case n.role == password && n.opensLine(s) && !has(n.word, isUpper) && endsLine(s, start+len(next)):
		return start, assigned, true
	}
	return start, beside, true
}

// isSetBy reports whether the words before the name are a command that sets it.
func (n name) isSetBy(line string) bool {
	words := strings.Fields(line[max(0, len(line)-64):])
	if len(words) >= 2 && words[len(words)-2] == "login" {
		return n.word == "password" && (len(words) == 2 || words[len(words)-3] == "default" || strings.Contains(line, "machine ")) // .netrc
	}
	for i := len(words) - 1; i >= 0; i-- {
		switch word := afterMarks(words[i]); {
		case listed(word, " ENV ARG setenv SetEnv setx fastcgi_param "):
			return true
		case word == "set" || word == "SET":
			return i < len(words)-1 || i > 0 && listed(strings.ToLower(words[i-1]), " config configure user-secrets ")
		case !strings.HasPrefix(word, "-"):
			return false
		}
	}
	return false
}

// afterMarks is word without a line number, quotation mark or the like before it.
func afterMarks(word string) string {
	start := len(word)
	for isName(at(word, start-1)) {
		start--
	}
	return word[start:]
}

// opensLine reports whether the name is the first word of its line or string, line numbers aside.
func (n name) opensLine(s string) bool {
	line := lineBefore(s, n.from)
	return !has(line[strings.LastIndexByte(line, '"')+1:], isLetter)
}

// nextInList finds the secret that follows last in ["first", "second"].
func (n name) nextInList(s string, last span) span {
	quote := quoteAt(s, last.to)
	comma := last.to + len(quote)
	if quote == "" || at(s, comma) != ',' || at(s, skipAny(s, n.to, closers+":= ")) != '[' {
		return span{}
	}
	return n.value(s, skipSpace(s, comma+1), argument)
}
