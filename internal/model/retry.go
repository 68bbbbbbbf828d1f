package model

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

const (
	maxRetries  = 2
	longestWait = time.Minute
)

// retryAfter says whether the fault behind err may pass, and how long to wait for that.
func retryAfter(err error, attempt int, backoff time.Duration) (time.Duration, bool) {
	if attempt >= maxRetries {
		return 0, false
	}
	wait := backoff << attempt
	wait -= rand.N(wait/4 + 1)
	if failure, ok := errors.AsType[*statusError](err); ok {
		if asked, ok := failure.askedWait(); ok {
			wait = asked
		}
		return wait, failure.passing() && wait <= longestWait
	}
	_, unreachable := errors.AsType[*connectionError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return wait, unreachable && !untrusted
}

func (e *statusError) passing() bool {
	if e.outOfCredit() {
		return false
	}
	if advice := e.header.Get("X-Should-Retry"); advice != "" {
		return advice == "true"
	}
	return e.status == http.StatusRequestTimeout || e.status == http.StatusConflict ||
		e.status == http.StatusTooManyRequests || e.status >= http.StatusInternalServerError
}

// askedWait is the wait that the server asks for, in any of the providers' ways.
func (e *statusError) askedWait() (time.Duration, bool) {
	var inBody string
	if _, after, found := strings.Cut(e.body, `"retrydelay"`); found {
		inBody, _, _ = strings.Cut(strings.TrimLeft(after, `: "`), `"`)
	}
	for _, written := range []string{e.header.Get("Retry-After-Ms") + "ms", e.header.Get("Retry-After") + "s", inBody} {
		if wait, err := time.ParseDuration(written); err == nil {
			return wait, true
		}
	}
	date, err := http.ParseTime(e.header.Get("Retry-After"))
	return time.Until(date), err == nil
}

// sleep waits, but gives up at once if the wait would pass the deadline.
func sleep(ctx context.Context, wait time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= wait {
		return false
	}
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
