package redact

import "strings"

// placeholder reports whether v only stands for a secret, as a variable does.
func placeholder(v string) bool {
	if strings.Trim(v, "*xX.•…") == "" || strings.HasPrefix(v, Mask) {
		return true
	}
	last := v[len(v)-1]
	isWords := !has(v, isDigit) || !has(v, isLower)
	switch v[0] {
	case '$':
		return len(v) == 1 || in(v[1], "{(") || all(v[1:], isDigit) || (isLetter(v[1]) || v[1] == '_') && isWords
	case '#':
		return at(v, 1) == '{'
	case '\\':
		return at(v, 1) == '$'
	case '%':
		return len(v) <= 3 || last == '%' || in(v[1], "({") || at(v, 2) == '\\'
	case '<', '{':
		return in(last, ">}") || isWords
	}
	return strings.Contains(v, "${") || strings.Contains(v, "{{")
}

// looksGenerated reports whether v is long enough, and mixes letters and digits as no word does.
func looksGenerated(v string, shortest int) bool {
	if len(v) < shortest || !has(v, isDigit) || strings.Contains(v, " ") || in(v[0], "([") || isLocation(v) {
		return false
	}
	lower := strings.ToLower(v)
	for _, term := range [...]string{"base32", "base64", "sha1", "sha2", "sha-", "sha5", "md5", "utf8", "utf-8", "argon2", "pbkdf2", "oauth2", "aes-", "aes2", "hs256", "rs256", "ed25519", "int32", "int64"} {
		if strings.HasPrefix(lower, term) {
			return false
		}
	}
	if isDigit(v[0]) && strings.ContainsAny(v, ".:-/,") {
		return looksRandom(v) // not a version, date or duration
	}
	return has(v, isLetter) || all(v, isDigit)
}

// looksRandom reports whether v changes between digits, capitals and small letters too often to be a name.
func looksRandom(v string) bool {
	const shortest, fewestChanges = 16, 5
	changes := 0
	for i := 1; i < len(v); i++ {
		if isAlnum(v[i-1]) && isAlnum(v[i]) && isDigit(v[i-1]) != isDigit(v[i]) {
			changes++
		} else if isLower(v[i-1]) && isUpper(v[i]) && skip(v, i+1, isLower) < i+3 {
			changes++ // too short for a word in camel case
		}
	}
	return len(v) >= shortest && (changes >= fewestChanges || changes > 0 && strings.HasSuffix(v, "=")) && all(v, isCredential)
}

// isLocation reports whether v is an address or a path, which says where a secret is.
func isLocation(v string) bool {
	if strings.Contains(v, "://") || strings.HasPrefix(v, "./") || strings.HasPrefix(v, "../") || strings.HasPrefix(v, "~/") {
		return true
	}
	file, _, _ := strings.Cut(v, ":")
	extension := file[strings.LastIndexByte(file, '.')+1:]
	isFile := len(extension) < len(file) && listed(extension, " json pem yml yaml toml txt md env go py js ts tsx rs rb java ")
	return (isFile || strings.HasPrefix(v, "/") && strings.Count(v, "/") > 1) && !looksRandom(v)
}

// isKeyword reports whether v is a type, or a word that says what became of a secret.
func isKeyword(v string) bool {
	const keywords = " true false yes no on off null nil none undefined string str text bytes int integer number bool boolean any object unknown secretstr securestring varchar " +
		"required optional missing invalid incorrect wrong expired empty unset set hidden masked redacted present configured enabled disabled ok found " +
		"include omit same-origin inherit bearer basic await async new function "
	return len(v) <= len("securestring") && listed(strings.ToLower(strings.TrimRight(v, "!?.")), keywords)
}

func isCommonWord(word string) bool {
	const common = " the a an and or not is are was be must should can cannot will may has have does do to of for in on at by as if it its with from when that this your you please " +
		"enter flag option argument parameter instead too before after then "
	return listed(strings.ToLower(strings.TrimRight(word, ".,:;")), common)
}

// isSentence reports whether v is prose rather than a phrase of unrelated words.
func isSentence(v string) bool {
	for word := range strings.FieldsSeq(v) {
		if isCommonWord(word) || isKeyword(word) {
			return true
		}
	}
	return false
}

// isLabel reports whether v is what a form or a message says about a password.
func isLabel(v string) bool {
	lower := strings.ToLower(v)
	return strings.Contains(v, " ") && (strings.Contains(lower, "password") && !has(v, isDigit) || isUpper(v[0]) && isSentence(v))
}
