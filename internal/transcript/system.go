package transcript

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// System adds a system or developer message, with what the host states in it.
// Nothing in any other role can state these things.
func (d *Decoder) System(text string) {
	text = strings.TrimSpace(text)
	tag := scan.LeadingTag(text)
	if _, isNudge := nudgeIn(text, strings.ReplaceAll(tag, "_", "-")); isNudge || tag == "turn_aborted" || strings.HasSuffix(tag, "-notification") {
		d.Injected(text)
		return
	}
	if isSummary(text) || isHeadedSummary(text) || isLabelledCompacted(text) {
		d.Say(Summary, text)
		return
	}
	if text == "" {
		return
	}
	disabled, hasPolicy := policyIn(text)
	wakes := PromisesWakeUp(text)
	planning, hasMode := d.planModeIn(text)
	d.Say(System, text)
	d.Record.Items[len(d.Record.Items)-1].Apply = func(b *Builder, it *Item) {
		if hasPolicy {
			b.Conversation.Disabled = slices.Clone(disabled)
		}
		if hasMode {
			b.Conversation.PlanMode = planning
		}
		b.jobs.promised = b.jobs.promised || wakes
		b.jobs.endedIn(it.Text, b.Pos)
	}
}

// isLabelledCompacted recognises a bracketed label, in any of several languages,
// which says that the earlier conversation was compacted.
func isLabelledCompacted(text string) bool {
	if !scan.HasAnyPrefix(text, "[", "【", "(", "（") {
		return false
	}
	line := scan.FirstLine(text)
	label := strings.ToLower(line[:max(0, strings.IndexAny(line, "]】)）"))])
	return scan.ContainsAny(label, "compact", "compress", "summar", "压缩", "壓縮", "摘要", "圧縮", "要約", "압축", "요약",
		"resum", "résum", "zusammen", "komprim", "сжат")
}

// policyIn reads the last capability policy block.
func policyIn(text string) (disabled []string, ok bool) {
	const tag = "host_session_capability_policy"
	i := strings.LastIndex(text, "<"+tag+">")
	if i < 0 {
		return nil, false
	}
	v, _, err := new(rawjson.Parser).Parse([]byte(scan.Tagged(text[i:], tag)))
	if err != nil {
		return nil, false
	}
	return disabledIn(v.Get("capability_policy").Or(v)), true
}

func disabledIn(policy Value) (disabled []string) {
	for family := range policy.Get("disabled").Elements() {
		if word := family.Word(); word != "" {
			disabled = append(disabled, word)
		}
	}
	return disabled
}

// PromisesWakeUp looks for a sentence which says that the end of background work restarts the agent.
func PromisesWakeUp(text string) bool {
	if scan.ContainsAny(text, "后台", "後台", "背景") {
		return scan.ContainsAny(text, "唤醒你", "喚醒你", "自动唤醒", "自動喚醒", "会通知你", "會通知你", "自动通知", "自動通知") && !scan.ContainsAny(text, "不会", "不會")
	}
	if !scan.ContainsAny(text, "ackground", "job") {
		return false
	}
	for sentence := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r == '.' || r == '\n' || r == ';' }) {
		if verb := wakeVerb(sentence); verb >= 0 && !isNegated(sentence[:verb]) {
			return true
		}
	}
	return false
}

// wakeVerb returns where a sentence in lower case speaks of waking the agent, or -1.
func wakeVerb(sentence string) int {
	if !strings.Contains(sentence, "you") && !strings.Contains(sentence, "agent") {
		return -1
	}
	for _, phrase := range []string{
		"notified", "notify you", "notifies you", "woken", "wake you", "wakes you", "wake the agent", "wakes the agent",
		"resume you", "resumes you", "be resumed", "are resumed", "resumes the agent", "re-invoke", "reinvoke",
		"restart you", "restarts you", "receive a notification", "get a notification",
	} {
		if i := strings.Index(sentence, phrase); i >= 0 {
			return i
		}
	}
	return -1
}

// isNegated reports whether the clause that ends lead is a negative one.
func isNegated(lead string) bool {
	clause := " " + lead[strings.LastIndexAny(lead, ",:")+1:]
	return scan.ContainsAny(clause, " not ", "n't ", " never ", " no ", " nothing ", " nobody ", " cannot ")
}

// planModeIn reads a message's first line. In a list of messages as a model
// gets them, any line of an agent's long prompt may be the only sign of the mode.
func (d *Decoder) planModeIn(text string) (on, stated bool) {
	if !d.format.anyHarness {
		text = scan.FirstLine(text)
	}
	for line := range strings.Lines(text) {
		if !scan.ContainsAny(line, "plan", "Plan", "PLAN") {
			continue
		}
		switch line = strings.TrimPrefix(strings.ToLower(line), "critical: "); {
		case scan.HasAnyPrefix(line, "plan mode is active", "plan mode active", "plan mode still active", "plan mode is on.", "you are in plan mode", "you are now in plan mode"):
			return true, true
		case scan.ContainsAny(line, "exited plan mode", "plan mode is off", "plan mode has ended", "no longer in plan mode", "changed from plan to"):
			stated = true
		}
	}
	return false, stated
}

// Instructions adds a file such as AGENTS.md, which the host gave the agent. It
// is a System event, but unlike the host's own messages it can state no host facts.
func (d *Decoder) Instructions(text string) { d.Say(System, text) }

// InstructionsIn adds the content of each <tag> block in text as Instructions.
func (d *Decoder) InstructionsIn(text, tag string) {
	for strings.Contains(text, "</"+tag+">") {
		var block string
		block, text, _ = strings.Cut(text, "</"+tag+">")
		if _, opened, ok := strings.Cut(block, "<"+tag); ok {
			_, content, _ := strings.Cut(opened, ">")
			d.Instructions(content)
		}
	}
}
