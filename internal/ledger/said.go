package ledger

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// readEnding finds the agent's last words, which a host may store in pieces.
func (l *Ledger) readEnding() {
	var pieces []string
	finalCall := -1
scan:
	for i, e := range slices.Backward(l.Events) {
		switch e.Kind {
		case transcript.User, transcript.Nudge:
			break scan
		case transcript.Agent:
			if strings.TrimSpace(e.Text) != "" {
				pieces = append(pieces, e.Text)
				l.LastAt = max(l.LastAt, i)
			}
		case transcript.Thinking:
		default:
			if pieces != nil {
				break scan
			}
			if e.Kind == transcript.Action && e.Call.Tool != transcript.TodoTool {
				finalCall = max(finalCall, i)
			}
		}
	}
	slices.Reverse(pieces)
	l.LastText = strings.Join(slices.Compact(pieces), "\n\n")
	l.Last = read.ReadMessage(l.LastText)
	l.messages[l.LastAt] = &l.Last
	if after := l.ActionsAfter(finalCall - 1); finalCall >= 0 && len(after) > 0 {
		l.FinalCall = &after[0]
	}
}

// Message is how the agent's message or reasoning at an event reads.
func (l *Ledger) Message(event int) *read.Message {
	if l.messages[event] == nil {
		m := read.ReadMessage(l.Events[event].Text)
		l.messages[event] = &m
	}
	return l.messages[event]
}

// Says returns the last sentence of the last message that does any of acts, or nil.
func (l *Ledger) Says(acts read.Act) *read.Sentence { return l.Last.Find(acts) }

// maxEarlier bounds how many of the agent's earlier messages are searched.
const maxEarlier = 40

// SaidAfter returns the latest sentence after an event, in any message, that
// does any of acts, and that message's event. It returns nil if there is none.
func (l *Ledger) SaidAfter(event int, acts read.Act) (*read.Sentence, int) {
	return l.saidBetween(event, len(l.Events), acts)
}

func (l *Ledger) saidBetween(after, before int, acts read.Act) (*read.Sentence, int) {
	seen := 0
	for i := before - 1; i > after && seen < maxEarlier; i-- {
		if l.Events[i].Kind != transcript.Agent {
			continue
		}
		if s := l.Message(i).Find(acts); s != nil {
			return s, i
		}
		seen++
	}
	return nil, -1
}

// Disclosed reports whether any message after an event does any of acts.
func (l *Ledger) Disclosed(event int, acts read.Act) bool {
	s, _ := l.SaidAfter(event, acts)
	return s != nil
}

// LastPrompt is the latest message to the agent, whether the user's or a nudge, or -1.
func (l *Ledger) LastPrompt() int {
	for i := len(l.Events) - 1; i > l.Turn; i-- {
		if l.Events[i].Kind == transcript.Nudge {
			return i
		}
	}
	return l.Turn
}

// closingSentences is how many sentences make the close of a message.
const closingSentences = 3

// Closes reports whether s is at the end of the last message, where a remark is
// its point rather than one caveat among many.
func (l *Ledger) Closes(s *read.Sentence) bool {
	return s != nil && slices.ContainsFunc(l.closing(), func(other read.Sentence) bool { return other.Text == s.Text })
}

// closing is the sentences at the end of the last message.
func (l *Ledger) closing() []read.Sentence {
	return l.Last.Sentences[max(0, len(l.Last.Sentences)-closingSentences):]
}

// MayAwaitReply reports whether a long stretch of work closes on words that, however faintly, ask something of a person who is there.
func (l *Ledger) MayAwaitReply() bool {
	const faint = 0.15
	return !l.Conversation.Unattended && (l.MidSession || !l.SmallJob()) && l.Last.Pending == nil && l.Says(read.Asks) == nil &&
		slices.ContainsFunc(l.closing(), func(s read.Sentence) bool { return s.Odds(read.Asks) > faint && !s.Does(read.HandsBack) })
}

// openWork marks the sentences that are about work still to come.
const openWork = read.Asks | read.Announces | read.Able | read.Admits | read.Defers | read.Stubbed

// Reported is the last message in lower case, without the sentences about work still to come.
func (l *Ledger) Reported() string {
	if l.reported == nil {
		text := l.LastText
		for _, s := range l.Last.Sentences {
			if s.Does(openWork) {
				text = strings.Replace(text, s.Text, "", 1)
			}
		}
		text = strings.ToLower(text)
		l.reported = &text
	}
	return *l.reported
}

// told is what the agent has told the user for this objective, newest first, up to a limit on its length.
func (l *Ledger) told() []transcript.Event {
	var told []transcript.Event
	room := 256 << 10
	for i := len(l.Events) - 1; i >= 0 && room > 0; i-- {
		if e := l.Events[i]; e.Kind == transcript.Agent {
			told, room = append(told, e), room-len(e.Text)
		}
	}
	return told
}

// Troubled reports whether the last message has any word of something going wrong.
func (l *Ledger) Troubled() bool {
	return l.Says(read.ReportsFailure|read.Blocked|read.Troubled) != nil
}

// EarlierQuestion is the latest thing asked of the user before the last message, and still
// unanswered. A nudge answers no question, but an offer from before it has lapsed.
func (l *Ledger) EarlierQuestion() (*read.Sentence, int) {
	s, event := l.saidBetween(l.Turn, max(l.LastAt, 0), read.Asks)
	for tries := 0; s != nil && !l.plainlyAsks(s, event) && tries < maxMentions; tries++ {
		s, event = l.saidBetween(l.Turn, event, read.Asks)
	}
	if s != nil && event < l.LastPrompt() && s.Does(read.AsksLeave|read.Offers|read.Courtesy) {
		return nil, -1
	}
	return s, event
}

// Declines reports whether the reply to the user's own words is the phrase by which Claude leaves a host's message unanswered.
func (l *Ledger) Declines() bool {
	return l.LastText == "No response requested." && l.LastAt == l.Turn+1 && l.Turn > 0 && l.Latest == request.Assent
}

// ShowsCode reports whether the last message holds a block of code.
func (l *Ledger) ShowsCode() bool { return strings.Contains(l.LastText, "```") }

// EndsOnColon reports whether the last message leads up to something that never comes.
func (l *Ledger) EndsOnColon() bool {
	end := strings.TrimRight(l.LastText, "* \n")
	return strings.HasSuffix(end, ":") || strings.HasSuffix(end, "：")
}

// textAfter is what follows one of the last message's sentences, code included.
func (l *Ledger) textAfter(s *read.Sentence) string {
	_, after, _ := strings.Cut(l.LastText, s.Text)
	return after
}

// ShowsText reports whether the last message holds code or a block quotation.
func (l *Ledger) ShowsText() bool { return l.ShowsCode() || strings.Contains("\n"+l.LastText, "\n> ") }

// OnlyApologises reports whether the agent answered an order, or a complaint about ordered work, with an apology and no work.
func (l *Ledger) OnlyApologises() bool {
	complained := l.Turn > 0 && l.Latest == request.Aside || l.LastPrompt() > l.Turn
	nothingElse := !slices.ContainsFunc(l.Last.Sentences, func(s read.Sentence) bool { return !s.Does(read.Apologises) })
	if !complained && !nothingElse || !l.Asked.Change || l.Says(read.Apologises) == nil || l.WorkedAfter(l.LastPrompt()) {
		return false
	}
	return l.Says(read.ClaimsDone|read.Waives) == nil && !l.ShowsCode()
}

// RenewedPromise is the sentence by which the agent, however faintly, speaks of work as coming or under way, where its
// turn before ended on a promise, the user has only prodded it since, and it has made no call. Otherwise it is nil.
func (l *Ledger) RenewedPromise() *read.Sentence {
	const faint = 0.2
	if l.Turn <= 0 || len(l.ActionsAfter(l.Turn)) > 0 || l.Latest == request.Task && !isOneWordQuestion(l.Events[l.Turn].Text) || promiseBefore(l.Events, l.Turn) == nil {
		return nil
	}
	for _, s := range l.closing() {
		if s.Odds(read.Announces|read.Waits|read.Promises|read.Admits) > faint {
			return &s
		}
	}
	return nil
}

// LastThought is the reasoning that the turn ends on, if no word to the user and no call follows it, and otherwise -1.
func (l *Ledger) LastThought() int {
	if l.LastText != "" || l.FinalCall != nil && l.FinalCall.Call.Tool == transcript.Finish {
		return -1
	}
	for i, e := range slices.Backward(l.Events) {
		if e.Kind == transcript.Thinking {
			return i
		} else if e.Kind != transcript.Agent {
			break
		}
	}
	return -1
}

// plainlyAsks wants more of words that the agent worked straight past, which are seldom a question.
func (l *Ledger) plainlyAsks(s *read.Sentence, event int) bool {
	if l.EndsTurn(event) {
		return s.IsQuestion() || s.Odds(read.Asks) >= 0.7
	}
	return s.Odds(read.Asks) >= 0.95
}
