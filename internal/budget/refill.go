package budget

import "maps"

// follow moves the state on to a new stop, with a full budget if that stop
// belongs to a new request.
func (s *State) follow(m Marks) {
	renamed := m.Objective != "" && m.Objective != s.Objective
	switch {
	case (renamed || s.startedOver(m)) && s.fromUser(m):
		*s = State{InARow: s.InARow, Echo: s.Echo}
	case renamed:
		// Work is now counted from a message that came after the last nudge.
		s.Progress = 0
	}
	if m.Objective != "" {
		s.Objective = m.Objective
	}
	if shown := m.Shown; shown.Nudges > s.Nudges {
		s.Nudges, s.Gaps, s.Progress, s.Answer = shown.Nudges, maps.Clone(shown.Gaps), shown.Progress, shown.Answer
	}
	s.LastStop, s.Length, s.NudgesShown = m.Stop, m.Length, m.Shown.Nudges
}

// startedOver reports whether the same words were sent as a new request: the
// conversation lacks what it held at the last stop.
func (s *State) startedOver(m Marks) bool {
	if m.Objective == "" || m.Shown.Nudges > 0 {
		return false
	}
	if m.Shared {
		return m.Length <= s.Length
	}
	return s.NudgesShown > 0 || s.InARow == 0 && m.Length < s.Length
}

func (s *State) fromUser(m Marks) bool { return !m.Continued && !s.Echo.heardIn(m.Request) }
