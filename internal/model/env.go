package model

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// An environment looks up variables.
type environment func(string) string

// first returns the first of the named variables that is set.
func (env environment) first(names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(env(name)); value != "" {
			return value
		}
	}
	return ""
}

// parseBase reads the address that the named variable gave. The error leaves
// the address out, since it may hold a password.
func parseBase(variable, address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("%s is not an address that starts with http:// or https://", variable)
	}
	return u, nil
}

// isLocal reports whether u is on this machine or a private network.
func isLocal(u *url.URL) bool {
	ip, err := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || err == nil && (ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified())
}

// generation is the major version in the id of one of a family's models, such as
// 5 for "claude-haiku-5-5". It is 0 for any other id.
func generation(id, family string) int {
	_, rest, _ := strings.Cut(id, family)
	i := strings.IndexAny(rest, "0123456789")
	if i < 0 || strings.HasPrefix(rest, "oss") {
		return 0
	}
	return int(rest[i] - '0')
}
