package redact

import "strings"

// value finds the secret at start, unless it is code or prose that merely speaks of one.
func (n name) value(s string, start int, l link) span {
	if start >= len(s) {
		return span{}
	}
	open := openingQuote(s, start, l)
	quote := quoteAt(s, open)
	switch {
	case n.role == header:
		return headerValue(s, open+len(quote), l)
	case quote != "":
		// A constructor's argument may as well be the name to look up, or a prompt.
		if strings.Contains(s[start:open], "(") && !wraps(s[start:open]) {
			l = beside
		}
		return n.quoted(s, open, quote, l)
	case l == argument:
		return span{}
	}
	return n.bare(s, start, l)
}

// openingQuote passes over what may stand before a string: b, @, [ or Secret(.
func openingQuote(s string, start int, l link) int {
	if l == beside {
		return start
	}
	open := skip(near(s, start), start, func(c byte) bool { return isDotted(c) || c == ':' })
	switch prefix := s[start:open]; {
	case prefix == "new" || strings.HasPrefix(s[start:], "[]byte("):
		open = skip(near(s, open), open, func(c byte) bool { return isAlnum(c) || in(c, " []") }) + 1
	case prefix == "" && at(s, open) == '[':
		open = skipSpace(s, open+1)
	case prefix == "" && at(s, open) == '{' && !strings.Contains(bareAt(s, open), "}"), prefix == "" && at(s, open) == '{' && strings.Contains(bareAt(s, open), ":"):
		return start // an object, not JSX's name={"value"}
	case strings.HasPrefix(s[open:], "(default="):
		open += len("(default=")
	case at(s, open) == '(', prefix == "" && in(at(s, open), "@${"):
		open++
	case prefix != "" && !listed(prefix, " b r u f L N E rb br "):
		return start
	}
	if open >= len(s) || quoteAt(s, open) == "" {
		return start
	}
	return open
}

// wraps reports whether a call only gives a string another type.
func wraps(call string) bool {
	call = strings.ToLower(call)
	return call == "(" || strings.HasSuffix(call, "default=") || listed(call, " secretstr( some( string::from( []byte( buffer.from( secret( ") || strings.HasSuffix(call, "string(") && !strings.Contains(call, "get")
}

func (n name) quoted(s string, open int, quote string, l link) span {
	from := open + len(quote)
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s[open:], triple) {
		from = skipSpace(s, open+len(triple))
	}
	// In print("password: " + x) the mark closes a string.
	if in(at(s, from), " ),;+}].\r\n") && strings.Count(lineBefore(s, open), quote)%2 == 1 {
		return span{}
	}
	to, closed := closingQuote(near(s, from), from, quote)
	v := s[from:to]
	if placeholder(v) || !closed && l == beside || !n.acceptsText(v, l) {
		return span{}
	}
	to, _ = closingQuote(s, from, quote)
	return span{from, to}
}

// closingQuote finds the end of a string, or of its line.
func closingQuote(s string, i int, quote string) (end int, closed bool) {
	for ; i < len(s) && s[i] != '\n' && s[i] != '\r'; i++ {
		switch {
		case strings.HasPrefix(s[i:], "''") && quote == "'" && isAlnum(at(s, i+2)):
			i++ // SQL and YAML double the mark to escape it
		case strings.HasPrefix(s[i:], quote):
			return i, true
		case s[i] == '\\':
			i++
		}
	}
	return min(i, len(s)), false
}

// acceptsText judges a value that is certainly text rather than code.
func (n name) acceptsText(v string, l link) bool {
	const shortestKey = 6
	switch {
	case isKeyword(v), strings.HasPrefix(v, "--"), n.role != password && isLocation(v): // "--" starts a flag, or a PEM block for privateKey
		return false
	case n.role == doubtful:
		return looksRandom(v) || l == literal && n.isCapitals() && n.word != "KEY" && len(v) >= 8 && !strings.Contains(v, " ")
	case l == beside && n.role == password:
		return looksGenerated(v, 6)
	case l == beside:
		return looksGenerated(v, 10)
	case n.isPass():
		return has(v, isLetter) && !isSentence(v)
	case n.role == password:
		return v != "Password" && !isLabel(v)
	}
	// LEXER_TOKEN = "lexer_token" and API_KEY = "OPENAI_API_KEY" name something.
	isConstant := strings.EqualFold(v, n.word) || l != literal && !has(v, isLower) && !has(v, isDigit) && strings.Contains(v, "_")
	return len(v) >= shortestKey && !isConstant && (!strings.Contains(v, " ") || strings.Contains(strings.ToLower(n.word), "secret") && !isLabel(v))
}

func (n name) bare(s string, start int, l link) span {
	to := n.bareEnd(near(s, start), start, l)
	// In "NAME=two words" the marks are around the whole.
	if quote := s[max(0, n.from-1):n.from]; l == literal && n.role == password && quote != "" && in(quote[0], quotes) && at(s, to) == ' ' {
		if end, closed := closingQuote(near(s, to), to, quote); closed && all(s[to:end], func(c byte) bool { return isAlnum(c) || c == ' ' }) {
			to = len(strings.TrimRight(s[:end], ` \`))
		}
	}
	v := s[start:to]
	if l == beside && !has(v, isDigit) || placeholder(v) || n.isCode(s, start, to, l) {
		return span{}
	}
	if l == assigned && !looksGenerated(v, 6) {
		if n.role == password {
			to = n.phraseEnd(s, to)
		}
		// Only the end of the line tells a setting that is a plain word from a sentence or a variable.
		if v = s[start:to]; !n.endsSetting(s, to) || isSentence(v) {
			return span{}
		}
	}
	if !n.acceptsText(v, l) {
		return span{}
	}
	if to-start > reach/2 {
		to = max(to, n.bareEnd(s, start, l))
	}
	return span{start, to}
}

// endsSetting reports whether a value that ends at i is the last thing in a setting.
func (n name) endsSetting(s string, i int) bool {
	quote := quoteAt(s, i)
	return endsLine(s, i) || quote != "" && !isAlnum(at(s, i+len(quote)))
}

// phraseEnd extends a password that opens its line over the further words on it.
func (n name) phraseEnd(s string, to int) int {
	if endsLine(s, to) || !n.opensLine(s) {
		return to
	}
	end := skip(near(s, to), to, func(c byte) bool { return isAlnum(c) || c == ' ' })
	return to + len(strings.TrimRight(s[to:end], " "))
}

// bareAt is the run of text at i, up to a space.
func bareAt(s string, i int) string {
	s = near(s, i)
	end := i
	for end < len(s) && s[end] > ' ' && !isEscapedSpace(s, end) {
		end++
	}
	return s[i:end]
}

// bareEnd finds the end of an unquoted value. Any mark can be part of a
// password, so one ends it only where it belongs to what surrounds the value.
func (n name) bareEnd(s string, start int, l link) int {
	before := at(s, n.from-1)
	if stop := strings.IndexAny(near(s, start)[start:], ";\"'\\\n"); before == ';' && l == literal && stop >= 0 && s[start+stop] == ';' && s[start] != ' ' {
		return start + stop
	}
	end, depth := start, 0
scan:
	for ; end < len(s) && s[end] > ' ' && !isEscapedSpace(s, end); end++ {
		if isDotted(s[end]) {
			continue
		}
		c, next := s[end], at(s, end+1)
		switch quote := quoteAt(s, end); {
		case quote != "" && (!isAlnum(at(s, end+len(quote))) || at(s, end-1) == ','), c == '<' && next == '/':
			break scan
		case c == '&' && in(before, "?&"), in(c, "&;,") && (c == ';' || !n.isCapitals()) && startsPair(s, end+1):
			break scan
		case in(c, "([{"):
			depth++
		case in(c, ")]}"):
			if depth--; depth < 0 && !isAlnum(next) {
				break scan
			}
		}
	}
	trailing := ",;"
	if l == beside {
		trailing = ",;.:*"
	}
	return start + len(strings.TrimRight(s[start:end], trailing))
}

// startsPair reports whether another name=value starts at i.
func startsPair(s string, i int) bool {
	const longestName = 32
	end := skip(s[:min(len(s), i+longestName)], i, func(c byte) bool { return isLetter(c) || c == '_' })
	return end-i >= 3 && at(s, end) == '='
}

// isCode reports whether the unquoted s[from:to] is an expression or a type.
func (n name) isCode(s string, from, to int, l link) bool {
	v := s[from:to]
	isShell := l == literal && (n.isCapitals() || n.isFlag() || in(at(s, n.from-1), ";?&"))
	if !isShell {
		v = strings.TrimLeft(v, "&*!@:([")
	}
	chain := v[:skip(v, 0, func(c byte) bool { return isAlnum(c) || in(c, "_.?:") })]
	rest := v[len(chain):]
	after := rest + string(at(s, to))
	isMember := strings.Contains(strings.Trim(chain, ".:"), ".") && !isDigit(chain[0]) && !looksRandom(chain)
	switch {
	case v == "", !has(v, isAlnum) && v[0] < 0x80:
		return true
	case chain != "" && (in(at(rest, 0), "([<") || strings.HasPrefix(after, "!(")):
		return isMember || in(at(after, 1), quotes+`\)]`) || !isShell && (!has(chain, isDigit) || !has(chain, isUpper))
	case isShell:
		return strings.HasPrefix(v, "process.env.")
	case strings.HasPrefix(rest, "->"):
		return true
	case strings.Trim(rest, "!") != "":
		return false
	case isMember:
		return !has(chain, isDigit) || nameAt(chain, strings.LastIndexByte(chain, '.')+1, len(chain)).role != harmless
	case has(chain, isDigit):
		return false
	}
	return n.isVariable(s, chain, to, l)
}

// isVariable reports whether a word without digits, which ends at to, is a variable or a type.
func (n name) isVariable(s, word string, to int, l link) bool {
	line := lineBefore(s, n.from)
	if strings.EqualFold(word, n.word) || in(at(s, to), ",)") && (l != literal || strings.Count(line, "(") > 0 || n.opensLine(s)) {
		return true
	}
	if l == literal || at(s, n.to) == ':' && n.word != "token" {
		return false
	}
	isOwnKind := (nameAt(word, 0, len(word)).role >= key || strings.HasSuffix(word, "Token")) && (has(word, isUpper) || strings.Contains(word, "_"))
	return isOwnKind || strings.HasSuffix(line, "self.") || strings.HasSuffix(line, "this.") || strings.EqualFold(n.word, "token") && len(word) < 12
}

// headerValue finds the credential in an Authorization or Cookie header.
func headerValue(s string, start int, l link) span {
	if l == beside && !isLetter(at(s, start)) {
		return span{}
	}
	scheme := skip(near(s, start), start, isLetter)
	named := listed(strings.ToLower(s[start:scheme]), " basic bearer token ")
	if at(s, scheme) == ' ' {
		start = scheme + 1
	}
	first := s[start:skip(near(s, start), start, func(c byte) bool { return isCredential(c) || in(c, "%:") })]
	isGenerated := has(first, isDigit) || strings.Contains(first, "=") || named && len(first) >= 16
	if len(first) < 8 || !isGenerated || in(at(s, start+len(first)), "([") || l == beside && !named {
		return span{}
	}
	return span{start, skip(s, start, func(c byte) bool { return c >= ' ' && !in(c, quotes+`\`) })}
}
