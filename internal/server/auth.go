package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/webpage"
)

const (
	minTokenLength = 16
	maxOwnerLength = 64
)

// Tokens are the bearer tokens that the service accepts.
type Tokens []token

// A token is kept as a digest, so that comparing takes the same time whatever its length.
type token struct {
	digest [sha256.Size]byte
	owner  string
}

// Add reads entries of the form TOKEN or NAME:TOKEN, which lines or commas
// separate. Tokens of one name share their sessions. A line that starts with #
// is a comment. Errors never quote a token.
func (ts *Tokens) Add(list []byte) error {
	number := 0
	for line := range strings.Lines(string(text.UTF8(list))) {
		number++
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for entry := range strings.SplitSeq(line, ",") {
			if entry = strings.TrimSpace(entry); entry == "" {
				continue
			}
			if err := ts.add(entry); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	return nil
}

func (ts *Tokens) add(entry string) error {
	owner, secret, named := strings.Cut(entry, ":")
	if !named {
		owner, secret = "token-"+store.Digest(entry)[:16], entry
	}
	owner, secret = strings.TrimSpace(owner), strings.TrimSpace(secret)
	if owner == "" || len(owner) > maxOwnerLength || !visibleASCII(owner) {
		return fmt.Errorf("a token's name must be 1 to %d ASCII characters, without spaces", maxOwnerLength)
	}
	if len(secret) < minTokenLength || !visibleASCII(secret) {
		return fmt.Errorf("a token must be at least %d ASCII characters, without spaces", minTokenLength)
	}
	if earlier, ok := ts.owner(secret); ok && earlier != owner {
		return fmt.Errorf("this token already belongs to %s", earlier)
	}
	*ts = append(*ts, token{sha256.Sum256([]byte(secret)), owner})
	return nil
}

func visibleASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}

func (ts Tokens) owner(secret string) (owner string, ok bool) {
	digest := sha256.Sum256([]byte(secret))
	for _, t := range ts {
		if subtle.ConstantTimeCompare(digest[:], t.digest[:]) == 1 {
			owner, ok = t.owner, true
		}
	}
	return owner, ok
}

func (ts Tokens) severalOwners() bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.owner != ts[0].owner })
}

func (s *server) authorized(next handler) handler {
	return func(x *exchange) *problem {
		if len(s.Tokens) == 0 {
			if webpage.Sent(x.r) || webpage.ByOtherName(x.r) {
				return refuse(forbidden, "With no token set, doneyetd answers only to a loopback Host, and never to a web page.")
			}
			return next(x)
		}
		scheme, secret, _ := strings.Cut(x.r.Header.Get("Authorization"), " ")
		owner, ok := s.Tokens.owner(strings.TrimSpace(secret))
		if !ok || !strings.EqualFold(scheme, "Bearer") {
			x.w.Header().Set("WWW-Authenticate", `Bearer realm="doneyetd"`)
			return refuse(unauthorized, "The Authorization header must hold a known token, with the Bearer scheme.")
		}
		x.owner = owner
		x.note(slog.String("owner", owner))
		return next(x)
	}
}
