package transcript

import (
	"html"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// User decides who really wrote a text in the user's role, part by part.
func (d *Decoder) User(text string) {
	text = strings.TrimSpace(text)
	// Only a teammate hears from the lead, and its assignment is its request.
	if strings.HasPrefix(text, `<teammate-message teammate_id="team-lead"`) && d.format.anyHarness {
		_, message, _ := strings.Cut(text, ">")
		if message, _, _ = strings.Cut(strings.TrimSpace(message), "</teammate-message>"); !strings.HasPrefix(message, "{") {
			text = strings.TrimSpace(message)
		}
	}
	relayed := false
	for {
		relayed = relayed || isRelayTag(scan.LeadingTag(text))
		block, rest, ok := cutLeadingBlock(text)
		if !ok {
			break
		}
		d.Injected(block)
		text = rest
	}
	if relayed {
		d.Say(Notice, text)
		return
	}
	var trailing []string
	for len(trailing) < 16 {
		rest, block, ok := cutTrailingBlock(text)
		if !ok {
			break
		}
		trailing, text = append(trailing, block), rest
	}
	d.unwrapped(text)
	for i := len(trailing) - 1; i >= 0; i-- {
		d.Injected(trailing[i])
	}
}

// MidTurn is user for words that arrived while the agent was working.
func (d *Decoder) MidTurn(text string) {
	items := d.Added(func() { d.User(text) })
	for i := range items {
		items[i].midTurn = true
	}
}

// IsInjectedTag reports whether hosts wrap their own text in this tag.
func IsInjectedTag(tag string) bool {
	switch strings.ReplaceAll(tag, "_", "-") {
	case "system-reminder", "system-message", "system-notification", "system-instruction", "system-info", "system", "reminder",
		"cross-session-message", "ci-monitor-event", "github-webhook-activity", "channel", "tick",
		"hook-prompt", "hook-context", "user-prompt-submit-hook", "session-start-hook", "post-tool-use-hook",
		"environment-context", "environment-details", "session-context", "user-instructions", "user-info",
		"additional-data", "attached-files", "open-and-recently-viewed-files", "timestamp", "current-datetime",
		"ide-opened-file", "ide-selection", "ide-diagnostics", "new-diagnostics", "available-deferred-tools",
		"local-command-caveat", "local-command-stderr", "user-memory-input",
		"bash-input", "bash-stderr", "user-action", "skill", "recommended-plugins",
		"codex-internal-context", "turn-aborted", "state-snapshot", "conversation-summary", "compacted-summary",
		"host-session-capability-policy":
		return true
	}
	return isRelayTag(tag)
}

func cutLeadingBlock(text string) (block, rest string, ok bool) {
	tag := scan.LeadingTag(text)
	if !IsInjectedTag(tag) {
		return "", "", false
	}
	closer := "</" + tag + ">"
	end := strings.Index(text, closer)
	if end < 0 {
		return "", "", false
	}
	end += len(closer)
	return text[:end], strings.TrimSpace(text[end:]), true
}

// isRelayTag reports whether a tag opens a message that is the host's to its end.
// What it relays may hold the closing tag, and the host may add words after that.
func isRelayTag(tag string) bool {
	switch strings.ReplaceAll(tag, "_", "-") {
	case "task-notification", "agent-notification", "bash-notification", "subagent-notification", "teammate-message",
		"bash-stdout", "local-command-stdout", "user-shell-command", "tool-response", "tool-result", "function-results":
		return true
	}
	return false
}

func cutTrailingBlock(text string) (rest, block string, ok bool) {
	if !strings.HasSuffix(text, ">") {
		return "", "", false
	}
	i := strings.LastIndex(text, "</")
	if i < 0 || !IsInjectedTag(text[i+2:len(text)-1]) {
		return "", "", false
	}
	start := strings.LastIndex(text, "<"+text[i+2:len(text)-1])
	if start < 0 {
		return "", "", false
	}
	return strings.TrimSpace(text[:start]), text[start:], true
}

// Injected adds text that is known not to be the user's.
func (d *Decoder) Injected(text string) {
	text = strings.TrimSpace(text)
	tag := strings.ReplaceAll(scan.LeadingTag(text), "_", "-")
	if nudge, ok := nudgeIn(text, tag); ok {
		d.Say(Nudge, nudge)
		return
	}
	if d.format.anyHarness && tag == "system-reminder" {
		if on, stated := d.planModeIn(strings.TrimPrefix(text, "<"+tag+">")); stated {
			d.PlanMode(on)
		}
	}
	switch tag {
	case "turn-aborted":
		d.End(Interrupted, scan.Tagged(text, scan.LeadingTag(text)))
	case "state-snapshot", "conversation-summary", "compacted-summary":
		d.Say(Summary, text)
	case "task-notification", "bash-notification", "agent-notification":
		d.Say(Notice, text)
		// A subagent's report comes last, and may quote anything.
		head, _, _ := strings.Cut(text, "<result>")
		id := scan.Tagged(head, "task-id") + scan.Tagged(head, "shell-id") + scan.Tagged(head, "agent-id")
		status := scan.Tagged(head, "status")
		if strings.HasPrefix(scan.Tagged(head, "event"), "[Monitor timed out") {
			status = "stopped"
		}
		d.JobEnded(id, status, scan.Tagged(head, "summary"))
	default:
		if InstructionFile(text) != "" {
			d.Instructions(text)
			return
		}
		d.Say(Notice, text)
		d.Record.Edge = d.Record.Edge || tag == "hook-prompt" || isStopFeedback(text)
	}
}

// EndsCommand reports whether a notice is the host's word that a command in the background has ended.
func EndsCommand(notice string) bool {
	return strings.HasSuffix(scan.LeadingTag(notice), "-notification") && strings.HasPrefix(scan.Tagged(notice, "summary"), "Background command")
}

// InstructionFile names the project's instructions, if a host's text opens as a copy of them does.
func InstructionFile(text string) string {
	const header = 600 // bytes
	start := text[:min(len(text), header)]
	if strings.HasPrefix(start, "# AGENTS.md instructions") {
		return "AGENTS.md"
	}
	if before, _, found := strings.Cut(start, " (project instructions"); found && strings.HasPrefix(start, "<system-reminder>") {
		return before[strings.LastIndexAny(before, `/\ `)+1:]
	}
	return ""
}

// nudgeIn finds doneyet's own message in the wrapping that a host gave it.
func nudgeIn(text, tag string) (string, bool) {
	before, _, ok := strings.Cut(text[:min(len(text), 2*LabelLimit)], NudgePrefix)
	if !ok {
		return "", false
	}
	nudge := text[len(before):]
	switch tag {
	case "":
		return nudge, before == "" || IsHookFeedback(text)
	case "hook-prompt", "hook-context", "system-reminder", "system-message", "system-notification":
		nudge = strings.TrimSuffix(nudge, "</"+scan.LeadingTag(text)+">")
		if strings.HasPrefix(tag, "hook-") {
			return html.UnescapeString(nudge), true
		}
		_, lead, _ := strings.Cut(before, ">")
		return nudge, strings.TrimSpace(lead) == "" || strings.Contains(strings.ToLower(lead), "hook")
	}
	return "", false
}

// IsHookFeedback recognises openings such as "Stop hook feedback:" and "PostToolUse:Edit hook blocking error".
func IsHookFeedback(text string) bool {
	event, rest, _ := strings.Cut(text[:min(len(text), 96)], " ")
	if strings.EqualFold(event, "hook") {
		return strings.HasPrefix(rest, "feedback:")
	}
	return scan.HasAnyPrefix(rest, "hook feedback:", "hook blocking error", "hook additional context:", "hook success:", "hook says:")
}

func isStopFeedback(text string) bool {
	return scan.HasAnyPrefix(text, "Stop hook ", "SubagentStop hook ") && IsHookFeedback(text)
}

// isSummary recognises what hosts put in place of compacted history.
func isSummary(text string) bool {
	return scan.HasAnyPrefix(text, "This session is being continued from a previous conversation",
		"Another language model started to solve", "The conversation history before this point was compacted",
		"You are picking up work from a previous AI agent", "Here are the answers the other agent provided")
}

// isHeadedSummary recognises a summary by a heading that a person could also type.
func isHeadedSummary(text string) bool {
	start := strings.ToLower(strings.TrimLeft(scan.FirstLine(text), "[#*( "))
	return scan.HasAnyPrefix(start, "here is a summary of the conversation", "summary of the conversation so far",
		"summary of the earlier conversation", "summary of the previous conversation", "summary of previous conversation",
		"summary of earlier conversation", "previous conversation summary", "conversation summary:", "conversation summary]",
		"context summary:", "context summary]", "context compaction]", "conversation compacted", "context compacted")
}

// isHostText recognises what hosts say in the user's role without a tag.
func isHostText(text string) bool {
	return IsHookFeedback(text) || scan.HasAnyPrefix(text, NudgePrefix,
		"Caveat: The messages below were generated", "# AGENTS.md instructions for", "Base directory for this skill:",
		"[Image: source:", "[Image source:", "[Your previous response", "Another Claude session sent a message",
		"[SYSTEM NOTIFICATION", "Output token limit hit.", "Operation stopped by hook:", "Unknown skill:", "Unknown slash command:")
}

// isHarnessText recognises the results and complaints that a framework with no tool role sends as the user.
func isHarnessText(text string) bool {
	return scan.HasAnyPrefix(text, "Observation:", "OBSERVATION:", "EXECUTION RESULT of [", "<returncode>",
		"New Terminal Output:", "Current Terminal Screen:", "Current terminal state:",
		"Previous response had parsing errors", "Previous response had warnings",
		"Please always provide EXACTLY ONE action", "Tool call error:", "[ERROR] You did not use a tool", "[SYSTEM] ",
	) || strings.HasPrefix(text, "[") && strings.HasSuffix(strings.TrimSpace(scan.FirstLine(text)), "] Result:")
}

// unwrapped reads what is left of a user-role text without its injected blocks.
func (d *Decoder) unwrapped(text string) {
	switch tag := scan.LeadingTag(text); {
	case text == "":
	case tag == "command-name" || tag == "command-message":
		d.slashCommand(text)
	case strings.HasPrefix(text, "[Request interrupted by user"), strings.HasPrefix(text, "[Response interrupted by user"):
		marker, rest, _ := strings.Cut(text, "]")
		d.End(Interrupted, marker+"]")
		d.Say(User, rest)
	case isSummary(text), d.format.anyHarness && isHeadedSummary(text):
		d.Say(Summary, text)
	case isHostText(text), d.format.anyHarness && isHarnessText(text):
		d.Injected(text)
	default:
		if strings.HasPrefix(text, clineInput) {
			d.PlanMode(strings.HasPrefix(text, clineInput+`"plan"`))
		}
		task, harness := taskIn(text)
		if harness {
			d.Record.About = &About{Unattended: true}
		}
		// A host may put other hooks' words, or a client its own, before the nudge.
		if strings.Contains(task, NudgeOpening) || strings.HasPrefix(task, NudgePrefix) {
			d.Say(Nudge, task)
		} else {
			d.Say(User, task)
		}
	}
}

// clineInput opens Cline's wrapping of the user's words, and is followed by its mode.
const clineInput = "<user_input mode="

// taskIn returns the user's words without the boilerplate of an editor or of a
// benchmark's harness, and whether it was a harness's.
func taskIn(text string) (task string, harness bool) {
	if tag := scan.LeadingTag(text); tag != "" {
		if start, end := strings.Index(text, "<user_query>"), strings.LastIndex(text, "</user_query>"); start >= 0 && end > start {
			return strings.TrimSpace(text[start+len("<user_query>") : end]), false
		}
		if inner, ok := strings.CutSuffix(text, "</"+tag+">"); ok && (tag == "task" || tag == "user_message" || tag == "userRequest") {
			return strings.TrimSpace(strings.TrimPrefix(inner, "<"+tag+">")), false
		}
	}
	switch {
	case strings.HasPrefix(text, clineInput):
		if task, ok := scan.Between(text, ">", "</user_input>"); ok {
			return task, false
		}
	case scan.HasAnyPrefix(text, "# Context from my IDE setup", "# Files mentioned by the user"):
		if _, task, ok := strings.Cut(text, "## My request for Codex:"); ok {
			return strings.TrimSpace(task), false
		}
	case strings.HasPrefix(text, "Please solve this issue:"):
		if task, ok := scan.Between(text, ":", "\nYou can execute bash commands"); ok {
			return task, true
		}
	case strings.Contains(text, "\nCurrent terminal state:"):
		if task, ok := scan.Between(text, "Task Description:", "\nCurrent terminal state:"); ok {
			return task, true
		}
	}
	return text, false
}

// slashCommand reads Claude Code's record of one. A command with a prompt leads
// with its message; a built-in one leads with its name and asks nothing of the agent.
func (d *Decoder) slashCommand(text string) {
	name, args := scan.Tagged(text, "command-name"), scan.Tagged(text, "command-args")
	name = "/" + strings.TrimPrefix(name, "/")
	setsTask := (name == "/goal" || name == "/plan") && strings.Contains(args, " ")
	// A list of messages may have the prompt straight after the tags.
	tags := max(strings.LastIndex(text, "</command-"), 0)
	_, prompt, _ := strings.Cut(text[tags:], ">")
	if prompt = strings.TrimSpace(prompt); !d.format.anyHarness || strings.HasPrefix(prompt, "<") {
		prompt = ""
	}
	if scan.LeadingTag(text) == "command-name" && !setsTask && prompt == "" {
		d.Say(Notice, name+" "+args)
		return
	}
	d.Add(Item{Kind: User, Text: Own(args, PromptLimit), Command: Own(name, LabelLimit)})
	if prompt != "" {
		d.Add(Item{Kind: Notice, Text: Own(prompt, PromptLimit), Expands: true})
	}
}

// NotUser decodes text that the host marks as its own, however much it reads like a prompt.
func (d *Decoder) NotUser(decode func()) {
	items := d.Added(decode)
	for i := range items {
		if it := &items[i]; it.Kind == User {
			it.Kind, it.Command = Notice, ""
			Shorten(&it.Text, TextLimit)
		}
	}
}

// Disown turns the latest event into a Notice, if it passed for the user's.
func (b *Builder) Disown() {
	if n := len(b.Conversation.Events); n > 0 && b.Conversation.Events[n-1].Kind == User {
		last := &b.Conversation.Events[n-1]
		*last = Event{Kind: Notice, Text: last.Text, Pos: last.Pos}
	}
}
