package work

import "strings"

// faultWindow is how much of the end of an output is searched for a passing fault.
const faultWindow = 768

// isTransient reports whether a failure's output ends in a fault that may be gone at the next try.
func isTransient(output string) bool {
	end := strings.ToLower(output[max(0, len(output)-faultWindow):])
	return contains(end, "timed out", "etimedout", "i/o timeout", "handshake timeout", "gateway timeout", "econnreset", "connection reset",
		"eai_again", "socket hang up", "temporar", "too many requests", "rate limit exceeded", "bad gateway", "service unavailable",
		"index.lock", "could not get lock", "database is locked", "try again", "http 429", "http 502", "http 503", "error 429",
		"error 502", "error 503", "error: 429", "error: 502", "error: 503") && !contains(end, "assert", "--- fail")
}
