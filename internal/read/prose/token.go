// Package prose cuts Markdown text into sentences and tokens, and tells its
// language. It knows what is code or quotation, and nothing of what words mean.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A TokenKind is a class of token.
type TokenKind uint8

// The kinds of token.
const (
	Word   TokenKind = iota // in Chinese, Japanese and Korean, one character
	Number                  // 12, 1,000 or 2.5
	Name                    // a path, address or identifier: main.go, max_size, v2
	Code                    // an inline code span
	Quoted                  // a quotation
	Mark                    // punctuation or a symbol
)

// A Token is a word, number, name or mark.
type Token struct {
	Kind TokenKind
	// Text is in lower case, with full-width punctuation made plain. For Code
	// and Quoted it is the content, as written.
	Text string
	// Start and End are byte offsets in the sentence.
	Start, End int
	// Key is a hash of Text that is the same for a traditional character and its
	// simplified form. It is 0 for Code and Quoted.
	Key uint64
}

// EndsClause reports whether t is punctuation that parts clauses.
func (t Token) EndsClause() bool {
	if t.Kind != Mark {
		return false
	}
	switch t.Text {
	case ",", ";", ":", ".", "!", "?", "—", "–", "(", ")", "…":
		return true
	}
	return false
}

// Tokenize cuts one sentence into tokens. Emphasis marks are dropped, and an
// apostrophe is a token of its own.
func Tokenize(s string) []Token {
	return AppendTokens(make([]Token, 0, len(s)/4+1), s)
}

// AppendTokens is like Tokenize, but adds to tokens.
func AppendTokens(tokens []Token, s string) []Token {
	for i := 0; i < len(s); {
		if s[i] == ' ' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		t := Token{Kind: Mark, Start: i, End: i + size}
		switch {
		case unicode.IsSpace(r) || r == '*' || r == '_' || r == '\ufe0f':
			i += size
			continue
		case Syllabic(r):
			t.Kind, t.Text = Word, s[i:t.End]
		case isWordRune(r) || startsPath(s, i):
			t = scanWord(s, i)
		default:
			if end, inner := spanEnd(s, i); end > 0 {
				t.Kind, t.Text, t.End = Quoted, inner, end
				if r == '`' {
					t.Kind = Code
				}
			} else {
				t.Text = plainMark(r, s[i:t.End])
			}
		}
		if t.Kind != Code && t.Kind != Quoted {
			t.Key = KeyOf(t.Text)
		}
		tokens = append(tokens, t)
		i = t.End
	}
	return tokens
}

// Syllabic reports whether r is Chinese, Japanese or Korean, where spaces do
// not mark off the words.
func Syllabic(r rune) bool {
	return r >= 0x3040 && (r <= 0x30fa || r == 'ー' || 0x3400 <= r && r <= 0x9fff || 0xac00 <= r && r <= 0xd7a3)
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || isDigit(byte(r))
	}
	return !Syllabic(r) && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.Mn, r))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func wordAt(s string, i int) bool {
	r, _ := utf8.DecodeRuneInString(s[i:])
	return isWordRune(r)
}

func wordBefore(s string, i int) bool {
	r, _ := utf8.DecodeLastRuneInString(s[:i])
	return isWordRune(r)
}

// startsPath finds the likes of /etc/hosts, ./run, ~/notes and .env.
func startsPath(s string, i int) bool {
	if s[i] != '/' && s[i] != '.' && s[i] != '~' || i > 0 && strings.IndexByte(").`]", s[i-1]) >= 0 || wordBefore(s, i) {
		return false
	}
	rest := strings.TrimLeft(s[i:min(len(s), i+6)], "./~")
	lead := s[i : min(len(s), i+6)-len(rest)]
	return wordAt(rest, 0) && (lead == "." || strings.Contains(lead, "/"))
}

func scanWord(s string, start int) Token {
	kind, i := Word, start
	for !wordAt(s, i) {
		kind = Name
		i++
	}
	if kind == Word && isDigit(s[i]) {
		i = numberEnd(s, i)
		// A unit may follow directly, as in 200ms; a path may begin with digits.
		if end, _ := wordEnd(s, i); !strings.ContainsAny(s[i:end], "._") {
			return Token{Kind: Number, Text: s[start:i], Start: start, End: i}
		}
	}
	end, technical := wordEnd(s, i)
	if technical {
		kind = Name
	}
	return Token{Kind: kind, Text: Fold(s[start:end]), Start: start, End: end}
}

func numberEnd(s string, i int) int {
	for i < len(s) && (isDigit(s[i]) || (s[i] == '.' || s[i] == ',') && i+1 < len(s) && isDigit(s[i+1])) {
		i++
	}
	return i
}

// wordEnd takes in joining punctuation only where more of the word follows it.
func wordEnd(s string, i int) (end int, technical bool) {
	for i < len(s) {
		if 'a' <= s[i] && s[i] <= 'z' {
			i++
			continue
		}
		if r, size := utf8.DecodeRuneInString(s[i:]); isWordRune(r) {
			technical = technical || isDigit(s[i])
			i += size
			continue
		}
		if s[i] == ' ' {
			break
		}
		joint := i
		if strings.HasPrefix(s[i:], "://") {
			joint += 3
		}
		for joint < len(s) && strings.IndexByte("-_./\\", s[joint]) >= 0 {
			joint++
		}
		if joint == i || !wordAt(s, joint) || strings.HasPrefix(s[i:joint], "..") || s[i:joint] == "--" {
			break
		}
		technical = technical || s[i:joint] != "-"
		i = joint
	}
	if i < len(s) && s[i] == '/' {
		return i + 1, true
	}
	return i, technical
}

// maxSpan bounds the search for a closing mark, which keeps the work linear.
const maxSpan = 600

// spanEnd finds the end of the code span or quotation that opens at i, or 0.
func spanEnd(s string, i int) (end int, inner string) {
	r, size := utf8.DecodeRuneInString(s[i:])
	var closer string
	switch r {
	case '`':
		for i+size < len(s) && s[i+size] == '`' && size < 3 {
			size++
		}
		closer = s[i : i+size]
	case '"', '\'':
		closer = s[i : i+1]
	case '‘':
		closer = "’"
	case '“':
		closer = "”"
	case '„':
		closer = "“"
	case '«':
		closer = "»"
	case '「':
		closer = "」"
	case '『':
		closer = "』"
	default:
		return 0, ""
	}
	if r != '`' && wordBefore(s, i) {
		return 0, ""
	}
	body := s[i+size : min(len(s), i+size+maxSpan)]
	n := strings.Index(body, closer)
	if n < 0 || (r == '\'' || r == '‘') && wordAt(body, n+len(closer)) {
		return 0, ""
	}
	return i + size + n + len(closer), body[:n]
}

func plainMark(r rune, written string) string {
	switch r {
	case '’', '‘':
		return "'"
	case '，', '、':
		return ","
	case '。', '．':
		return "."
	case '？', '؟':
		return "?"
	case '！':
		return "!"
	case '：':
		return ":"
	case '；':
		return ";"
	case '（':
		return "("
	case '）':
		return ")"
	case '％':
		return "%"
	}
	return written
}
