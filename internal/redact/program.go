package redact

import "strings"

// A program takes a password after a flag whose name doesn't say so.
type program struct {
	// flags has a space before and after each.
	flags string
	// joined means that the password must touch the flag, as in mysql -psecret.
	joined bool
	// afterUser, if set, stands between a user's name and the password.
	afterUser byte
}

func programNamed(word string) program {
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "mariadb", "mariadb-dump", "mariadb-admin", "7z", "7za", "rar", "unrar":
		return program{flags: " -p ", joined: true}
	case "sshpass", "login", "mongo", "mongosh", "mongodump", "mongorestore", "mongoimport", "mongoexport", "cqlsh", "cypher-shell", "useradd", "usermod":
		return program{flags: " -p "}
	case "sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool":
		return program{flags: " -P "}
	case "redis-cli", "valkey-cli", "redis-benchmark":
		return program{flags: " -a "}
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "add-generic-password":
		return program{flags: " -w "}
	case "ssh-keygen":
		return program{flags: " -N -P "}
	case "openssl":
		return program{flags: " -k -K "}
	case "curl", "lftp":
		return program{flags: " -u -su -U --user --proxy-user ", afterUser: ':'}
	case "http", "https", "xh":
		return program{flags: " -a --auth ", afterUser: ':'}
	case "smbclient", "rpcclient":
		return program{flags: " -U --user ", afterUser: '%'}
	case "ssh", "scp", "run", "mkdir":
		return program{flags: " "} // they end another's arguments
	}
	return program{}
}

// argument finds the password that the flag s[from:to] passes.
func (p program) argument(s string, from, to int) span {
	if p.flags == "" || to-from < 2 || !in(at(s, from-1), blanks+quotes) {
		return span{}
	}
	if s[from+1] != '-' && !listed(s[from:to], p.flags) {
		to = from + 2
	}
	if !listed(s[from:to], p.flags) {
		return span{}
	}
	start := skipAny(s, to, blanks+"=")
	if comma := to + len(quoteAt(s, to)); comma > to && at(s, comma) == ',' {
		start = skipSpace(s, comma+1) // a list of arguments
	}
	if p.joined && start > to || at(s, start) == '-' {
		return span{}
	}
	secret := anyPassword(s, start)
	v := s[secret.from:secret.to]
	switch {
	case p.afterUser != 0:
		return afterUser(s, secret, p.afterUser)
	case isCommonWord(v), strings.Contains(v, ":") && strings.Trim(v, "0123456789.:") == "": // Docker's ports
		return span{}
	}
	return secret
}

// anyPassword takes the shell's word at start for a password.
func anyPassword(s string, start int) span {
	return name{from: start, to: start, word: "--PASSWORD", role: password}.value(s, start, literal)
}

func afterUser(s string, pair span, separator byte) span {
	user, secret, _ := strings.Cut(s[pair.from:pair.to], string(separator))
	if placeholder(secret) {
		return span{}
	}
	return span{pair.from + len(user) + 1, pair.to}
}

// idiom finds the secret that the word s[from:to] introduces by custom, not by name.
func idiom(s string, from, to int) span {
	switch word := s[from:to]; word {
	case "Bearer", "bearer":
		return bearer(s, to)
	case "IDENTIFIED", "identified":
		if by := strings.Index(strings.ToUpper(bareWords(s, to)), " BY "); by >= 0 && (word[0] == 'I' || at(s, to+by+4) == '\'') {
			return anyPassword(s, min(len(s), to+by+4))
		}
	case "ConvertTo-SecureString":
		start := skipAny(s, to, blanks)
		return anyPassword(s, skipAny(s, len(s)-len(strings.TrimPrefix(s[start:], "-String")), blanks))
	case "echo", "printf":
		return piped(s, to)
	case "htpasswd":
		return lastArgument(s, to)
	case "auth", "login", "HTTPBasicAuth", "BasicAuth", "SetBasicAuth", "basicAuth", "basic_auth", "basic", "NetworkCredential", "UsernamePasswordCredentials", "PlainTextAuthProvider":
		return nthArgument(s, to, 2)
	case "getConnection", "mysqli_connect", "mysqli", "PDO":
		return nthArgument(s, to, 3)
	}
	return span{}
}

// bareWords is the run of plain words at i.
func bareWords(s string, i int) string {
	return s[i:skip(near(s, i), i, func(c byte) bool { return isName(c) || c == ' ' })]
}

// restOfLine is what follows i on its line, within reach.
func restOfLine(s string, i int) string {
	line, _, _ := strings.Cut(near(s, i)[i:], "\n")
	return line
}

// piped finds what echo hands to a program that reads a secret from its input.
func piped(s string, i int) span {
	echoed, reader, _ := strings.Cut(restOfLine(s, i), "| ")
	if end := strings.IndexAny(reader, ";&|"); end >= 0 {
		reader = reader[:end]
	}
	reads := func(sign string) bool { return strings.Contains(reader, sign) }
	start := i + len(echoed) - len(strings.TrimPrefix(strings.TrimPrefix(strings.TrimLeft(echoed, " "), "-n "), "'%s' "))
	switch {
	case reads("chpasswd"):
		return afterUser(s, anyPassword(s, start), ':')
	case reads("-stdin"), reads("sudo -S"), reads("--with-token"), reads("secret "), reads("secrets "), reads("--passphrase-fd"):
		return anyPassword(s, start)
	}
	return span{}
}

// lastArgument finds the password of htpasswd -b FILE USER PASSWORD.
func lastArgument(s string, i int) span {
	line := restOfLine(s, i)
	for _, end := range [...]string{" >", " |", " &&", `\n`} {
		line, _, _ = strings.Cut(line, end)
	}
	words := strings.Fields(line)
	if len(words) < 3 || words[0][0] != '-' || !strings.Contains(words[0], "b") {
		return span{}
	}
	return anyPassword(s, i+strings.LastIndex(line, words[len(words)-1]))
}

// nthArgument finds the password of login("user", "password") and auth=("user", "password").
func nthArgument(s string, i, nth int) span {
	comma := skipAny(s, i, "= ")
	if at(s, comma) != '(' {
		return span{}
	}
	for range nth - 1 {
		comma = skip(near(s, comma), comma+1, func(c byte) bool { return !in(c, ",)\n") })
		if at(s, comma) != ',' {
			return span{}
		}
	}
	return name{from: i, to: i, word: "password", role: password}.value(s, skipAny(s, comma+1, blanks), argument)
}
