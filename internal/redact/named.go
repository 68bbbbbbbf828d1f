package redact

import "strings"

// A role is what a name says of its value.
type role uint8

const (
	harmless role = iota
	password      // anything may be one
	key           // a generated value; code uses such names for much else
	header        // the rest of the line is a credential
)

// endings are the last words of secret names, without case or separators.
var endings = []struct {
	word string
	role role
}{
	{"password", password}, {"passwd", password}, {"passphrase", password},
	{"secret", key}, {"token", key}, {"credential", key}, {"credentials", key},
	{"apikey", key}, {"accesskey", key}, {"secretkey", key}, {"privatekey", key}, {"accountkey", key},
	{"signingkey", key}, {"encryptionkey", key}, {"masterkey", key}, {"licensekey", key}, {"keybase", key}, {"keydata", key},
	{"authorization", header}, {"cookie", header},
}

func roleOf(name string) role {
	var buf [32]byte
	folded := buf[:0]
	for _, c := range []byte(name[max(0, len(name)-len(buf)):]) {
		if isAlnum(c) {
			folded = append(folded, c|0x20)
		}
	}
	for _, e := range endings {
		if len(folded) >= len(e.word) && string(folded[len(folded)-len(e.word):]) == e.word {
			return e.role
		}
	}
	// These are too short to mean anything unless they are spelled this way.
	switch {
	case strings.HasSuffix(name, "_PASS"), strings.HasSuffix(name, "_PWD"), name == "Pwd":
		return password
	case strings.HasSuffix(name, "_KEY"), strings.HasSuffix(name, "_PAT"), name == "_auth", name == "auth", name == "sig", strings.HasSuffix(name, "-Signature"):
		return key
	}
	return harmless
}

// assignment finds the value in NAME=value, name: value, "name": "value" and
// their like, given the name.
func assignment(s string, from, to int) span {
	operator := skip(s, skipQuote(s, to), isBlank)
	if operator == len(s) || s[operator] != '=' && s[operator] != ':' {
		return span{}
	}
	name := s[from:to]
	r := roleOf(name)
	if r == harmless {
		return span{}
	}
	after := skip(s, operator, func(c byte) bool { return c == '=' || c == ':' || c == '>' })
	if op := s[operator:after]; len(op) > 1 && op != ":=" && op != "=>" {
		return span{}
	}
	start := skip(s, after, isBlank)
	if r == header {
		return headerValue(s, skipQuote(s, start))
	}
	// NAME=value is how shells, env files and connection strings write a literal.
	literal := operator == to && start == after && s[operator] == '=' &&
		(name == strings.ToUpper(name) || from > 0 && strings.IndexByte(";?&", s[from-1]) >= 0 || name[0] == '-')
	return value(s, start, r, literal)
}

// flagValue finds the value in "--password value" and in curl's "-u user:password".
func flagValue(s string, from, to int) span {
	start := skip(s, to, isBlank)
	if start == to || start == len(s) || s[start] == '-' {
		return span{}
	}
	flag := s[from:to]
	if flag == "-u" || flag == "--user" {
		start = skipQuote(s, start)
		colon := skip(s, start, func(c byte) bool { return isDotted(c) || c == '@' })
		line := s[max(0, from-200):from]
		if strings.HasPrefix(s[colon:], ":") && strings.Contains(line[strings.LastIndexByte(line, '\n')+1:], "curl ") {
			return value(s, colon+1, password, true)
		}
	}
	if r := roleOf(flag); strings.HasPrefix(flag, "--") && (r == password || r == key) {
		return value(s, start, r, false)
	}
	return span{}
}

// longestValue bounds the search for the end of a value that may prove harmless.
const longestValue = 512

// value finds the secret at start, unless it is code that merely names one.
func value(s string, start int, r role, literal bool) span {
	near := s[:min(len(s), start+longestValue)]
	from := skipQuote(near, start)
	within := isBare
	quoted := from > start
	if quoted {
		quote := s[from-1]
		escaped := s[start] == '\\'
		within = func(c byte) bool { return c != quote && c != '\n' && c != '\r' && (c != '\\' || !escaped) }
	}
	to := skip(near, from, within)
	v := s[from:to]
	switch {
	case placeholder(v), !quoted && to < len(s) && (s[to] == '(' || s[to] == '['):
		return span{}
	case r == password && (quoted || literal):
	case r == password && len(v) >= 6 && !identifier(v):
	case r == key && literal && len(v) >= 8:
	case r == key && len(v) >= 8 && !strings.Contains(v, " ") && (!identifier(v) || quoted && len(v) >= 16):
	default:
		return span{}
	}
	return span{from, skip(s, to, within)}
}

// headerValue finds the credential in an Authorization or Cookie header.
func headerValue(s string, start int) span {
	if scheme := skip(s, start, isLetter); scheme < len(s) && s[scheme] == ' ' {
		start = scheme + 1
	}
	first := s[start:skip(s[:min(len(s), start+longestValue)], start, isBare)]
	if len(first) < 8 || placeholder(first) || identifier(first) && len(first) < 20 {
		return span{}
	}
	return span{start, skip(s, start, func(c byte) bool { return c >= ' ' && strings.IndexByte(`"'\`+"`", c) < 0 })}
}

// placeholder reports whether v only stands for a secret, as a variable does.
func placeholder(v string) bool {
	switch {
	case v == "", strings.HasPrefix(v, Mask), strings.Trim(v, "*xX.") == "":
		return true
	case v[0] == '$':
		return len(v) == 1 || !isDigit(v[1])
	}
	return strings.IndexByte("<{%", v[0]) >= 0
}

// identifier reports whether v reads as a name in code, like cfg.apiKey.
func identifier(v string) bool {
	return skip(v, 0, func(c byte) bool { return isLetter(c) || strings.IndexByte("_.-:?", c) >= 0 }) >= len(strings.TrimRight(v, "!"))
}

func isBare(c byte) bool { return c > ' ' && strings.IndexByte(`"'\,;&()[]{}<>|`+"`", c) < 0 }

// skipQuote passes over one quotation mark, which in JSON text may be escaped.
func skipQuote(s string, i int) int {
	j := skip(s[:min(len(s), i+3)], i, func(c byte) bool { return c == '\\' })
	if j < len(s) && (s[j] == '"' || s[j] == '\'') {
		return j + 1
	}
	return i
}
