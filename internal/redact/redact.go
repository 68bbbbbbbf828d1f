// Package redact masks secrets in text: keys and tokens of well-known shapes,
// private keys, passwords in URLs, and the values of assignments, flags and
// headers whose names say that they are secret.
//
// It runs at every stop, so it makes one pass and uses no regular expressions.
package redact

import "strings"

// Mask stands where a secret was.
const Mask = "[redacted]"

// A span is the bytes of a secret. The zero span means that there is none.
type span struct{ from, to int }

// Secrets returns text with each key, token and password masked. Call it before
// cutting text, because half a key no longer has a key's shape.
func Secrets(text string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		var secret span
		next := i + 1
		switch c := text[i]; {
		case isName(c):
			next = skip(text, i, isName)
			secret = inWord(text, copied, i, next)
		case c == ':':
			secret = urlPassword(text, i)
		case c == '\\' && next < len(text) && strings.IndexByte("nrt", text[next]) >= 0:
			next++ // in JSON text a key often follows an escaped line break
		case c == '\x1b':
			next = skipColor(text, i)
		}
		if secret.to > secret.from {
			out.WriteString(text[copied:secret.from])
			out.WriteString(Mask)
			copied, next = secret.to, max(next, secret.to)
		}
		i = next
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// inWord finds the secret that the word s[from:to] is, introduces or closes.
// What lies before floor has been dealt with.
func inWord(s string, floor, from, to int) span {
	if s[from] == '-' {
		if key := privateKey(s, floor, from, to); key.to > 0 {
			return key
		}
		// A diff marks a removed line with a dash.
		if key := token(s, from+1); key.to > 0 {
			return key
		}
		if key := flagValue(s, from, to); key.to > 0 {
			return key
		}
	}
	if key := token(s, from); key.to > 0 {
		return key
	}
	if word := s[from:to]; word == "Bearer" || word == "bearer" {
		return bearer(s, to)
	}
	return assignment(s, from, to)
}

// urlPassword finds the password of scheme://user:password@host, given the first colon.
func urlPassword(s string, colon int) span {
	if !strings.HasPrefix(s[colon:], "://") {
		return span{}
	}
	from := colon + len("://")
	authority := s[from:skip(s, from, func(c byte) bool { return c > ' ' && strings.IndexByte(`/"'<>\`+"`", c) < 0 })]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return span{}
	}
	user, password, found := strings.Cut(authority[:at], ":")
	switch {
	case found && !placeholder(password):
		return span{from + len(user) + 1, from + at}
	case !found && len(user) >= 20 && random(user):
		return span{from, from + at}
	}
	return span{}
}

// skipColor passes over a terminal's colour code, which would else join the next word.
func skipColor(s string, escape int) int {
	end := skip(s, escape+1, func(c byte) bool { return c == '[' || c == ';' || isDigit(c) })
	if end < len(s) && s[end] == 'm' {
		return end + 1
	}
	return escape + 1
}

func skip(s string, i int, over func(byte) bool) int {
	for i < len(s) && over(s[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isName(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool { return isName(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
