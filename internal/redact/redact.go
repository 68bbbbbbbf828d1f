// Package redact masks secrets in text: tokens of well-known shapes, private
// keys, passwords in addresses, and values that a name or a program shows to be secret.
//
// A named secret has three parts, each with a file here: a name, a link such as
// "=", and a value. The surer the name and the link, the less the value has to
// look like a secret.
//
// It runs at every stop, so it makes one pass, looks only a bounded way around
// each word, and uses no regular expressions.
package redact

import "strings"

// Mask stands where a secret was.
const Mask = "[redacted]"

// A span is the bytes of a secret. The zero span means that there is none.
type span struct{ from, to int }

func (s span) found() bool { return s.to > s.from }

// Secrets returns text with each key, token and password masked. Call it before
// cutting text or joining its lines, because half a key no longer has a key's shape.
func Secrets(text string) string {
	plain, codes := withoutColor(text)
	secrets := find(plain)
	if len(secrets) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	copied := 0
	for _, secret := range secrets {
		out.WriteString(text[copied:codes.original(secret.from)])
		out.WriteString(Mask)
		copied = codes.original(secret.to-1) + 1
	}
	out.WriteString(text[copied:])
	return out.String()
}

// A scanner collects the secrets of one text, in order.
type scanner struct {
	text    string
	secrets []span
	// done is the end of the last secret.
	done int
	// program is the one whose arguments are being read, if it takes a password.
	program program
}

func find(text string) []span {
	s := scanner{text: text}
	for i := 0; i < len(text); {
		next := i + 1
		switch c := text[i]; {
		case isName(c):
			next = skip(text, i, isName)
			s.word(i, next)
		case c >= 0x80:
			next = s.foreignWord(i)
		case c == ':':
			s.add(urlPassword(text, i))
		case c == '@':
			s.add(dsnPassword(text, i))
		case c == '|', c == ';', c == '&':
			s.program = program{}
		case c == '\n', c == '\\' && isEscapedSpace(text, i):
			if c == '\\' {
				next++
			}
			if !strings.HasSuffix(strings.TrimSuffix(text[:i], "\r"), `\`) {
				s.program = program{}
			}
		}
		i = max(next, s.done)
	}
	return s.secrets
}

// add keeps a secret unless it is empty or overlaps the last, and reports which.
func (s *scanner) add(secret span) bool {
	if !secret.found() || secret.from < s.done {
		return false
	}
	s.secrets, s.done = append(s.secrets, secret), secret.to
	return true
}

// foreignWord finds a password after its name in another script,
// and returns where to go on.
func (s *scanner) foreignWord(from int) int {
	for _, word := range [...]string{"密码", "密碼", "パスワード", "비밀번호", "Пароль", "пароль"} {
		if s.text[from] == word[0] && strings.HasPrefix(s.text[from:], word) {
			n := name{from: from, to: from + len(word), word: "password", role: password}
			if start, l, ok := n.operator(s.text, n.to); ok {
				s.add(n.value(s.text, start, l))
			}
			return n.to
		}
	}
	return from + 1
}

// word finds the secrets that text[from:to] is, introduces or closes.
func (s *scanner) word(from, to int) {
	text, word := s.text, s.text[from:to]
	if word[0] == '-' {
		// A diff marks a removed line with a dash.
		if s.add(privateKey(text, s.done, from, to)) || s.add(token(text, from+1)) || s.add(s.program.argument(text, from, to)) {
			return
		}
	}
	if s.add(token(text, from)) || s.add(idiom(text, from, to)) {
		return
	}
	if p := programNamed(word); p.flags != "" {
		s.program = p
	}
	if n := nameAt(text, from, to); n.role != harmless {
		for secret := n.secret(text); s.add(secret); {
			secret = n.nextInList(text, secret)
		}
	}
}
