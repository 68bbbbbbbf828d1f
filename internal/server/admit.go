package server

import (
	"context"
	"sync"
)

// A pool shares out something scarce, such as slots or bytes, among the tokens' owners.
type pool struct {
	size int64
	// shared means that there is more than one owner. None may then hold more than
	// it leaves free, unless that is only what one request needs, which is least.
	shared bool
	least  int64

	mu    sync.Mutex
	taken int64
	held  map[string]int64
}

func newPool(size, least int64, tokens Tokens) *pool {
	return &pool{size: size, least: least, shared: tokens.severalOwners(), held: map[string]int64{}}
}

// take refuses at once, rather than wait, if owner may not have n more.
func (p *pool) take(owner string, n int64) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	free, held := p.size-p.taken-n, p.held[owner]+n
	if free < 0 || p.shared && held > max(free, p.least) {
		return false
	}
	p.taken, p.held[owner] = p.taken+n, held
	return true
}

func (p *pool) give(owner string, n int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taken -= n
	p.held[owner] -= n
}

func (p *pool) inUse() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return int(p.taken)
}

// admitted holds a slot, and the bytes of the body as they arrive, until the answer is written.
func (s *server) admitted(next handler) handler {
	return func(x *exchange) *problem {
		if !s.slots.take(x.owner, 1) {
			return refuse(overloaded, "Too many requests are being served already.")
		}
		defer func() {
			s.slots.give(x.owner, 1)
			s.bodies.give(x.owner, x.received)
			s.judging.Release(x.judged)
		}()
		return next(x)
	}
}

// judgedShare is the part of the bytes in flight that is judged at once, since
// judging a body takes ten times its size or more.
const judgedShare = 8

// awaitTurn waits until there is room to judge a body of this size. One that is
// no larger than its slot's part of the room never waits behind large ones.
func (s *server) awaitTurn(x *exchange, size int64) *problem {
	room := s.bodies.size / judgedShare
	if size <= room/s.slots.size {
		return nil
	}
	ctx, cancel := context.WithTimeout(x.r.Context(), s.Limits.Timeout)
	defer cancel()
	if s.judging.Acquire(ctx, min(size, room)) != nil {
		return refuse(overloaded, "Other large bodies were still being judged after %v.", s.Limits.Timeout)
	}
	x.judged = min(size, room)
	return nil
}
