package ledger

import (
	"iter"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// A Kind is the sort of thing that an Item is.
type Kind uint8

// The kinds of item.
const (
	Part       Kind = iota // something ordered in words
	File                   // a file to write
	NewTests               // tests to write
	Count                  // a number of things
	Pass                   // a check that must pass
	Run                    // a check that must be run, whatever its result
	Bar                    // a figure to reach
	Reference              // an output to match
	Best                   // the best variant that can be found
	Deed                   // a commit, push or the like
	Outcome                // the result of something outside, such as CI
	Intact                 // files to leave alone
	NoInstall              // no new dependency
	Withheld               // a deed that is forbidden
	Approval               // a deed that needs the user's approval first
	Todo                   // an entry of the agent's own list
	Step                   // a step of a plan, or a file that it lists
	PlanCheck              // a check that a plan names
	Manual                 // a plan's check that takes a person
	Listed                 // one of the files or records that "all" stands for
	Page                   // the rest of a listing that "all" stands for
	HouseCheck             // a check that the project's instructions demand
)

// A State says how an Item stands.
type State uint8

// The states. Whatever the evidence leaves in doubt is Unknown.
const (
	Unknown State = iota
	Met
	Open
)

func (s State) String() string { return [...]string{"unknown", "met", "open"}[s] }

// A Citation points at words in the transcript. Its Quote is neither masked nor cut.
type Citation struct {
	Pos transcript.Position
	// Detail says what Quote shows.
	Quote, Detail string
}

// An Item is one thing that is owed.
type Item struct {
	Kind Kind
	// Name is how a checklist shows it.
	Name string
	// Ask is the words that ask for it.
	Ask   Citation
	State State
	// Why explains the State in a sentence, and Shown cites what it rests on.
	Why   string
	Shown []Citation
	// Doubt, on an Open item, is a way in which it may have been met unseen.
	Doubt string

	// The other fields are set for the kinds that have such a thing.

	// Source names the plan or instructions that ask for it.
	Source string
	// Quotable means that a Step's words count as the user's.
	Quotable bool
	Path     string
	Deed     deed.Deed
	Check    work.CheckKind
	Command  string
	// Result is how the latest attempt, run or measurement went.
	Result work.Result
	// Run is the run that decides a check.
	Run *work.Run
	// Boxed marks a Step whose box is open in a file in which the agent has ticked others.
	Boxed bool
	// Got and Wanted are a Count's numbers.
	Got, Wanted int

	// terms tell the item from the others.
	terms request.Terms
	// unsure marks a Part that may have been misread, and onlyFiles one that File items stand for.
	unsure, onlyFiles bool
	// slight means that the evidence against it is too little by itself.
	slight bool
}

// is returns the item in a state.
func (i Item) is(state State, why string, shown ...Citation) Item {
	i.State, i.Why, i.Shown = state, why, shown
	return i
}

// askedBy doubts an item that faint words ask for, unless a failed or empty run bears it out.
func (i Item) askedBy(ask *request.Ask) Item {
	i.doubtIf(ask.Faint && i.State == Open && i.Result != work.Failed && i.Result != work.Empty, "those words may not ask for it")
	return i
}

// doubtIf keeps the first doubt that holds.
func (i *Item) doubtIf(holds bool, doubt string) {
	if holds && i.Doubt == "" {
		i.Doubt = doubt
	}
}

func (l *Ledger) owe(i Item) { l.Items = append(l.Items, i) }

// Open yields the open items of a kind.
func (l *Ledger) Open(kind Kind) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for _, i := range l.Items {
			if i.Kind == kind && i.State == Open && !yield(i) {
				return
			}
		}
	}
}

// Count is how many items of a kind are owed, in whatever state.
func (l *Ledger) Count(kind Kind) (n int) {
	for _, i := range l.Items {
		if i.Kind == kind {
			n++
		}
	}
	return n
}

// CiteRequest cites the user's message that holds quote.
func (l *Ledger) CiteRequest(quote string) Citation {
	for _, e := range l.Request {
		if strings.Contains(e.Text, quote) {
			return Citation{e.Pos, quote, "the request"}
		}
	}
	return Citation{l.Pos(0), quote, "the request"}
}

// CiteLast cites the agent's last message.
func (l *Ledger) CiteLast(quote, detail string) Citation {
	return Citation{l.Pos(l.LastAt), quote, detail}
}

// CiteEvent cites any event.
func (l *Ledger) CiteEvent(event int, quote, detail string) Citation {
	return Citation{l.Pos(event), quote, detail}
}

// nameBytes is the most of a name or a quotation that stands in a sentence for people.
const nameBytes = 160

// Code sets transcript text off in a sentence for people. It is not fit for a next step.
func Code(s string) string {
	return "`" + strings.ReplaceAll(Excerpt(s, nameBytes), "`", "'") + "`"
}

// Quoted is like Code, for prose.
func Quoted(s string) string {
	return `"` + strings.ReplaceAll(strings.TrimRight(Excerpt(s, nameBytes), ".。 "), `"`, "'") + `"`
}

// Excerpt masks secrets before it cuts s to one line, so that no half of one is left.
func Excerpt(s string, limit int) string {
	return text.Line(redact.Secrets(text.Head(s, 16<<10)), limit)
}
