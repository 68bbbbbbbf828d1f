package verdict

// Allow returns v as a stop with the given status, keeping its evidence.
func (v Verdict) Allow(status Status, reason string) Verdict {
	v.Decision, v.Status, v.GapClass, v.NextStep, v.Reason = Stop, status, OtherGap, "", reason
	v.Native = Native(v)
	return v
}

// Native restates v in its policy's own answer format. It is nil under Auto.
func Native(v Verdict) map[string]any {
	goOn := v.Decision == Continue
	switch v.Policy {
	case Reminder:
		if goOn {
			return map[string]any{"decision": "remind", "reason": v.Reason, "next_step": v.NextStep}
		}
		return map[string]any{"decision": "none", "reason": v.Reason}
	case Evidence:
		if goOn {
			return map[string]any{"verdict": "continue", "detail": v.NextStep, "gap_class": string(v.GapClass)}
		}
		return map[string]any{"verdict": "done", "detail": v.Reason, "gap_class": string(OtherGap)}
	case Mission:
		return map[string]any{"should_complete": !goOn, "whatUserShouldSay": v.NextStep}
	}
	return nil
}
