// Package plan takes a plan apart into its items: a checklist, numbered steps,
// "Step N" headings, or the task file of a planning tool. It reads the layout
// alone, and says nothing of whether the work was really done.
package plan

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/memo"
	"github.com/doneyet-dev/doneyet/internal/text"
)

// A Plan is a list of items, in the order in which they were written.
type Plan []Item

// An Item is one thing that a plan asks for.
type Item struct {
	Role Role
	// ID is the plan's own name for it, such as "T012", "2.1" or "Step 3", if it has one.
	ID string
	// Text is its first line, without the bullet, box or list number.
	Text string
	// Detail is the prose that stands under it.
	Detail string
	// Headings are those that it stands under, outermost first.
	Headings []string
	// Line counts from 1.
	Line  int
	State State

	// Optional also covers what is deferred, cancelled or struck out.
	Optional bool
	// Manual is for a person to do.
	Manual bool
	// Conditional begins with "if", and so may not apply.
	Conditional bool
	// Declared means that the plan itself calls it a step or a task.
	Declared bool
	// Looks means that it is to read, think, tell or leave alone, or is noted as done, and so leaves no trace in the files.
	Looks bool
	// Group means that the boxes under it are items of their own.
	Group bool
	// Checkpoint is a place to pause, and no work.
	Checkpoint bool

	// Paths are the files that Text names, other than as a source or a model.
	Paths []string
	// Commands are the command lines in it and under it.
	Commands []string

	// labels number it and what it stands under, outermost first.
	labels []label
}

// A Role is what an item is to its plan.
type Role uint8

// The roles.
const (
	Step  Role = iota // work to do
	Check             // a way to verify the work
	File              // an entry in a list of files to create or change
)

// A State is what the plan itself says of an item's progress.
type State uint8

// The states.
const (
	Unmarked State = iota // it has no box or status
	Open
	Done
	Unsure // a mark whose meaning differs from tool to tool, such as [~] or [-]
)

// Required reports whether the item is the agent's to do.
func (it Item) Required() bool { return !it.Optional && !it.Manual && !it.Checkpoint }

// Words is the item's text without its number and such tags as [P].
func (it Item) Words() string {
	words := strings.TrimLeft(it.Text[len(labelOf(it.Text).written):], ".):—–- ")
	for strings.HasPrefix(words, "[") {
		_, rest, isTag := strings.Cut(words, "] ")
		if !isTag {
			break
		}
		words = rest
	}
	return words
}

var plans memo.Recent[Plan]

// Parse reads a plan in any form that it knows. Text that holds no list gives an empty plan.
func Parse(content string) Plan { return slices.Clone(plans.Get(content, parseAny)) }

func parseAny(content string) Plan {
	content = strings.ReplaceAll(string(text.UTF8([]byte(content))), "\r\n", "\n")
	for _, parse := range []func(string) Plan{parseJSON, parseTaskTags, parseFrontMatter} {
		if p := parse(content); len(p) > 0 {
			return p
		}
	}
	return parseMarkdown(content)
}

// Marked returns the items that have a box or a status.
func (p Plan) Marked() Plan {
	return p.where(func(it Item) bool { return it.State != Unmarked })
}

// Remaining returns the required items that are marked, but not as done.
func (p Plan) Remaining() Plan {
	return p.Marked().where(func(it Item) bool { return it.Required() && it.State != Done })
}

// Only returns the items that have the role.
func (p Plan) Only(role Role) Plan {
	return p.where(func(it Item) bool { return it.Role == role })
}

func (p Plan) where(keep func(Item) bool) Plan {
	return slices.DeleteFunc(slices.Clone(p), func(it Item) bool { return !keep(it) })
}
