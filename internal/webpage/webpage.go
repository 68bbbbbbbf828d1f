// Package webpage recognises the requests that a site can have the user's
// browser send to a server on this machine.
package webpage

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// Sent reports whether a browser says that it sent r for a page.
func Sent(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return r.Header.Get("Origin") != "" || site != "" && site != "none"
}

// ByOtherName reports whether r names any host but loopback, as it does when a
// site has pointed a name of its own at this machine.
func ByOtherName(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	address, err := netip.ParseAddr(host)
	return !strings.EqualFold(host, "localhost") && (err != nil || !address.IsLoopback())
}
