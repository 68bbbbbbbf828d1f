package transcript

import "slices"

// A branch follows a session's live branch backwards. The chain of parents alone
// would lose work done in parallel, so file order holds unless a record jumps.
type branch struct {
	// dead has the ids of dropped records, which may have earlier versions.
	dead map[Key]bool
	lost int
}

func (b *branch) erased(r *Record) bool { return r.Revises && b.dead[r.ID] }

// follow counts the records just before record i that it leaves on a dead branch.
func (b *branch) follow(p past, i int) int {
	from := p.at(i, 0)
	if from.Jump == noJump || from.Target == 0 || b.lost >= maxLostLinks {
		return 0
	}
	search := sinceTarget
	if from.Jump == OverTurns {
		search = undoneTurns
	}
	n, found := search(from, p, i)
	if !found {
		b.lost++
	}
	for j := 1; j <= n; j++ {
		if r := p.at(i+j, 0); r.Revises {
			if b.dead == nil {
				b.dead = map[Key]bool{}
			}
			b.dead[r.ID] = true
		}
	}
	return n
}

func sinceTarget(from *Record, p past, i int) (dead int, found bool) {
	overPrompt := false
	for n := 1; n <= maxRewindRecords; n++ {
		switch r := p.at(i+n, from.pos.Offset-maxRewind); {
		case r == nil:
			return 0, false
		case r.ID != from.Target:
			overPrompt = overPrompt || r.HasPrompt()
		case from.Jump == FromTarget:
			return n, true
		case from.Jump == AfterTarget || overPrompt:
			return n - 1, true
		default:
			return 0, true
		}
	}
	return 0, false
}

func undoneTurns(from *Record, p past, i int) (dead int, found bool) {
	for n, turns := 1, from.Target; n <= maxRewindRecords; n++ {
		switch r := p.at(i+n, from.pos.Offset-maxRewind); {
		case r == nil:
			return 0, false
		case r.Jump == OverTurns:
			turns += r.Target // those were gone already
		case r.HasPrompt() && !followsResult(p, i+n):
			if turns--; turns == 0 {
				return n + echoesBefore(p, i+n), true
			}
		}
	}
	return 0, false
}

// echoesBefore counts the records before record i that only repeat its prompt.
func echoesBefore(p past, i int) (n int) {
	eachBefore(p, i, func(r *Record) bool {
		if !slices.ContainsFunc(r.Items, func(it Item) bool { return it.Kind == User && it.Echo }) {
			return false
		}
		n++
		return true
	})
	return n
}
