package request

import (
	"io/fs"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// A Kind is the part that a user's message plays in a conversation.
type Kind uint8

// The kinds.
const (
	Remark  Kind = iota // short, and no task: it may answer a question
	Task                // an order or a question
	Assent              // keeps the task in hand
	Decline             // a bare no
	Halt                // tells the agent to stop
	Thanks              // closes the task
	Aside               // a question about the work in hand or a complaint, which leaves the task standing
)

const (
	// replyTokens is the most that a Remark has.
	replyTokens = 16
	// kindBytes is the length past which a message is a Task unread.
	kindBytes = 400
)

// KindOf reads what part a message plays.
func KindOf(message string) Kind {
	if len(message) > kindBytes {
		return Task
	}
	sentences := readSentences(message)
	kind := kindOf(sentences)
	if kind != Remark || len(sentences) != 1 || len(sentences[0].tokens) > 8 {
		return kind
	}
	// A few words are too little to tell the language by.
	files, _ := fs.ReadDir(data, "data")
	for _, file := range files {
		speak(sentences, strings.TrimSuffix(file.Name(), ".txt"))
		if kind = kindOf(sentences); kind != Remark {
			break
		}
	}
	return kind
}

func kindOf(sentences []sentence) Kind {
	var halts, task bool
	kind, size := Remark, 0
	for _, s := range sentences {
		switch {
		case s.has("halt"):
			halts = true
		case s.has("assent"):
			kind = Assent
		case s.has("decline"):
			kind = Decline
		case s.has("thanks"):
			if kind == Remark {
				kind = Thanks
			}
		default:
			task = task || s.statesTask()
			size += s.length()
		}
	}
	switch {
	case task:
		return Task
	case halts:
		return Halt
	case size > replyTokens:
		return Task
	}
	return kind
}

func (s sentence) asksQuestion() bool {
	return len(s.tokens) > 0 && s.tokens[len(s.tokens)-1].Text == "?" && s.moodOf("change") != ordered
}

func (s sentence) statesTask() bool {
	return len(s.tokens) > 0 && s.tokens[len(s.tokens)-1].Text == "?" ||
		s.moodOf("change") == ordered || s.moodOf("answer") == ordered || s.moodOf(string(RunTests)) == ordered || s.has("question")
}

// length counts words, taking two syllabic characters for one.
func (s sentence) length() int {
	halves := 0
	for _, t := range s.tokens {
		switch {
		case t.Kind == prose.Mark:
		case syllabic(t):
			halves++
		default:
			halves += 2
		}
	}
	return halves / 2
}
