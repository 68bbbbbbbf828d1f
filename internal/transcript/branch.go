package transcript

import "slices"

// A branch follows a session's live branch backwards. The chain of parents alone
// would lose work done in parallel, so file order holds unless a record jumps.
type branch struct {
	// dead has the ids of dropped records, which may have earlier versions.
	dead map[key]bool
	lost int
}

func (b *branch) erased(r *record) bool { return r.revises && b.dead[r.id] }

// follow counts the records just before record i that it leaves on a dead branch.
func (b *branch) follow(p past, i int) int {
	from := p.at(i, 0)
	if from.jump == noJump || from.target == 0 || b.lost >= maxLostLinks {
		return 0
	}
	search := sinceTarget
	if from.jump == overTurns {
		search = undoneTurns
	}
	n, found := search(from, p, i)
	if !found {
		b.lost++
	}
	for j := 1; j <= n; j++ {
		if r := p.at(i+j, 0); r.revises {
			if b.dead == nil {
				b.dead = map[key]bool{}
			}
			b.dead[r.id] = true
		}
	}
	return n
}

func sinceTarget(from *record, p past, i int) (dead int, found bool) {
	overPrompt := false
	for n := 1; n <= maxRewindRecords; n++ {
		switch r := p.at(i+n, from.pos.Offset-maxRewind); {
		case r == nil:
			return 0, false
		case r.id != from.target:
			overPrompt = overPrompt || r.hasPrompt()
		case from.jump == fromTarget:
			return n, true
		case from.jump == afterTarget || overPrompt:
			return n - 1, true
		default:
			return 0, true
		}
	}
	return 0, false
}

func undoneTurns(from *record, p past, i int) (dead int, found bool) {
	for n, turns := 1, from.target; n <= maxRewindRecords; n++ {
		switch r := p.at(i+n, from.pos.Offset-maxRewind); {
		case r == nil:
			return 0, false
		case r.jump == overTurns:
			turns += r.target // those were gone already
		case r.hasPrompt() && !followsResult(p, i+n):
			if turns--; turns == 0 {
				return n + echoesBefore(p, i+n), true
			}
		}
	}
	return 0, false
}

// echoesBefore counts the records before record i that only repeat its prompt.
func echoesBefore(p past, i int) (n int) {
	eachBefore(p, i, func(r *record) bool {
		if !slices.ContainsFunc(r.items, func(it item) bool { return it.kind == User && it.echo }) {
			return false
		}
		n++
		return true
	})
	return n
}
