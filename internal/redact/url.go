package redact

import "strings"

// urlPassword finds the password of scheme://user:password@host, given the first colon.
// People paste passwords unescaped, so it may hold "/", "?", "#" and "@".
func urlPassword(s string, colon int) span {
	if !strings.HasPrefix(s[colon:], "://") {
		return span{}
	}
	from := colon + len("://")
	const longest = 16 * reach // a signed token can stand in for the password
	end := from
	for end < min(len(s), from+longest) && s[end] > ' ' && !in(s[end], "\"'\\`") && !strings.HasPrefix(s[end:], "://") {
		end++
	}
	address := s[from:end]
	host := strings.IndexByte(address, '@')
	if host < 0 {
		return span{}
	}
	user, rest, hasPassword := strings.Cut(address[:host], ":")
	// The user's name may be an email address.
	if next := strings.IndexByte(address[host+1:], '@'); !hasPassword && next >= 0 {
		host += 1 + next
		user, rest, hasPassword = strings.Cut(address[:host], ":")
	}
	port := skip(rest, 0, isDigit)
	isWeb := strings.HasSuffix(strings.TrimSuffix(s[:colon], "s"), "http")
	switch {
	case strings.ContainsAny(user, "/?#["), isWeb && port > 0 && in(at(rest, port), "/?#"):
		return span{}
	case !hasPassword && len(user) >= 20 && random(user):
		return span{from, from + host}
	case !hasPassword, placeholder(rest):
		return span{}
	}
	tail, _, _ := strings.Cut(address[host:], "?")
	if last := strings.LastIndexByte(tail, '@'); at(tail, last-1) != '/' {
		host += last
	}
	return span{from + len(user) + 1, from + host}
}

// dsnPassword finds the password of Go's user:password@tcp(host), given the "@".
func dsnPassword(s string, sign int) span {
	if !strings.HasPrefix(s[sign:], "@tcp(") && !strings.HasPrefix(s[sign:], "@unix(") {
		return span{}
	}
	line := lineBefore(s, sign)
	_, secret, _ := strings.Cut(line[strings.LastIndexAny(line, quotes+blanks)+1:], ":")
	if placeholder(secret) {
		return span{}
	}
	return span{sign - len(secret), sign}
}
