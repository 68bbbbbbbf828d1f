package redact

import "strings"

// A role is what a name says of its value.
type role uint8

const (
	harmless role = iota
	doubtful      // such as "key": a secret only if it looks generated
	key           // code uses such names for much else, so a short word is none
	password      // anything may be one
	header        // the rest of the line is a credential
)

// A name is a word that may introduce a secret.
type name struct {
	from, to int
	word     string
	role     role
}

func (n name) isFlag() bool     { return n.word[0] == '-' }
func (n name) isCapitals() bool { return !has(n.word, isLower) }

// isPass reports whether the name is the word that also counts tests and hands things on.
func (n name) isPass() bool {
	return strings.EqualFold(strings.TrimRight(n.word, "0123456789"), "pass")
}

const (
	// secretKeys make a key secret, as in apiKey, and plainKeys make it none.
	secretKeys = " api access secret private priv account signing encryption encrypt master license licence auth app admin client consumer shared subscription service role deploy hmac jwt aes crypto webhook "
	plainKeys  = " public pub publishable primary foreign sort partition cache idempotency lookup hot row object "
	// variants after a secret's name tell it from others of its kind, as in API_KEY_PROD.
	variants = " prod production dev development test testing stage staging local live qa ci old new backup primary secondary admin root confirm confirmation value base data plain raw hex b v str string "
	// properties after a secret's name make it a name for something else, as in TOKEN_URL.
	properties = " file path dir url uri endpoint host port id ids name names type kind length len size min max count limit usage budget ttl timeout expiry expires expiration lifetime age " +
		"header prefix field label hint prompt policy regex pattern error required enabled env var ref arn algorithm method mode provider stdin command cmd helper version format reset "
)

// nameAt reads the word text[from:to] as a name, part by part, so that
// dbPassword, DB_PASSWORD and db-password are alike.
func nameAt(text string, from, to int) name {
	n := name{from: from, to: to, word: text[from:to]}
	const longest = 80
	if len(n.word) < 2 || len(n.word) > longest {
		return n
	}
	var previous string
	for part, rest := firstPart(n.word); part != ""; part, rest = firstPart(rest) {
		if r := roleOf(part); r != harmless {
			if previous == "" {
				previous = wordBefore(text, from)
			}
			n.role = max(n.role, n.qualified(r, strings.ToLower(previous), strings.ToLower(part)))
		} else if n.role != harmless {
			n.role = n.followedBy(strings.ToLower(part))
		}
		previous = part
	}
	return n
}

// firstPart cuts off the first run of letters, ending it where a new capital starts a word.
func firstPart(word string) (part, rest string) {
	from := skip(word, 0, func(c byte) bool { return !isLetter(c) })
	capitals := skip(word, from, isUpper)
	to := skip(word, capitals, isLower)
	if capitals-from > 1 && to-capitals > 1 {
		to = capitals - 1
	}
	return word[from:to], word[to:]
}

// wordBefore is the "API" of "API key" and "api.key".
func wordBefore(text string, from int) string {
	if !in(at(text, from-1), " .") {
		return ""
	}
	start := from - 1
	for isLetter(at(text, start-1)) {
		start--
	}
	return text[start : from-1]
}

// roleOf is what one part says on its own. Its last letter rules out most at once.
func roleOf(part string) role {
	is := func(word string) bool { return len(part) == len(word) && strings.EqualFold(part, word) }
	ends := func(word string) bool {
		start := len(part) - len(word)
		return start >= 0 && part[start]|0x20 == word[0] && strings.EqualFold(part[start:], word)
	}
	when := func(r role, holds ...bool) role {
		for _, h := range holds {
			if h {
				return r
			}
		}
		return harmless
	}
	switch part[len(part)-1] | 0x20 {
	case 'c':
		return when(password, is("mnemonic"))
	case 'd':
		return when(password, ends("password"), ends("passwd"), is("pwd"))
	case 'e':
		return max(when(password, ends("passphrase"), is("passcode")), when(header, is("cookie")), when(doubtful, is("signature")))
	case 'g':
		return when(doubtful, is("sig"))
	case 'h':
		return max(when(password, is("masterauth")), when(doubtful, is("auth")))
	case 'k':
		return when(password, is("psk"))
	case 'l':
		return when(key, is("credential"))
	case 'n':
		return max(when(key, ends("token")), when(header, is("authorization")))
	case 'r':
		return when(doubtful, is("bearer"))
	case 's':
		return max(when(password, ends("pass"), is("passwords")), when(key, is("credentials"), is("creds")), when(doubtful, is("keys"), is("tokens"), is("secrets")))
	case 't':
		return max(when(password, ends("passwort")), when(key, ends("secret")), when(doubtful, is("pat"), is("salt"), is("jwt")))
	case 'w':
		return when(password, is("pw"), is("rootpw"), is("bindpw"))
	case 'y':
		return when(doubtful, ends("key"))
	}
	return harmless
}

// qualified corrects the role of the short and ambiguous parts by what stands before them.
func (n name) qualified(r role, previous, part string) role {
	if part == "bearer" && n.isFlag() {
		return key
	}
	if kind, isKey := strings.CutSuffix(strings.TrimSuffix(part, "s"), "key"); isKey {
		switch {
		case listed(kind, secretKeys), kind == "" && listed(previous, secretKeys):
			return key
		case kind != "", listed(previous, plainKeys):
			return harmless
		}
	}
	switch {
	case n.word == "PWD", n.isPass() && n.isCapitals():
		return harmless
	case part == "pass" && listed(previous, " pre exit first second last next render single multi one two proxy fastcgi uwsgi tests should must all "):
		return harmless
	case listed(part, " prepass bypass compass surpass encompass overpass lowpass highpass getpass askpass subpass sshpass htpasswd chpasswd "):
		return harmless
	case part == "token" && listed(previous, " page next prev continuation cancellation cancel design pad eos bos unk unexpected "):
		return harmless
	}
	return r
}

// followedBy is the name's role once a part that is no secret's name has come after one.
func (n name) followedBy(part string) role {
	switch {
	case listed(part, properties):
		return harmless
	case listed(part, variants):
		return n.role
	case n.isCapitals() && n.role >= key:
		return key
	}
	return doubtful
}
