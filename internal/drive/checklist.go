package drive

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
)

const maxChecklistBytes = 1 << 20

// A Checklist is a task list as it stood before the run. The file can close its
// items, but can neither add to them nor take any away.
type Checklist struct {
	path  string
	tasks []*task
	// unclaimed means that work was done in a round which closed nothing.
	unclaimed bool
}

type task struct {
	plan.Item
	standing standing
	// round is when it first closed, or 0.
	round int
}

// A standing is what is known of a task, as the report words it.
type standing string

const (
	unticked   standing = "not ticked"
	removed    standing = "taken off the list"
	unearned   standing = "ticked, but no work for it was seen"
	fileless   standing = "ticked, but no file that it names exists"
	closed     standing = "ticked"
	doneBefore standing = "ticked before the run"
	ruledOut   standing = "left out, since the request rules it out"
)

func (t *task) open() bool {
	return t.standing != closed && t.standing != doneBefore && t.standing != ruledOut
}

// heed leaves out the tasks that the request forbids, which no next step may order.
func (c *Checklist) heed(l *ledger.Ledger) {
	for _, t := range c.all() {
		if t.open() && l.RulesOut(t.Text) {
			t.standing = ruledOut
		}
	}
}

// ReadChecklist fails for a file that gives the agent nothing to tick.
func ReadChecklist(path string) (*Checklist, error) {
	items, err := readItems(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the checklist: %w", err)
	}
	c := &Checklist{path: path}
	for _, item := range items {
		if item.State == plan.Done && item.Required() {
			c.tasks = append(c.tasks, &task{Item: item, standing: doneBefore})
		} else if item.Required() {
			c.tasks = append(c.tasks, &task{Item: item, standing: unticked})
		}
	}
	if c.tasks == nil {
		return nil, fmt.Errorf(`the checklist %s has no items for the agent, such as "- [ ] Add the login form"`, path)
	}
	return c, nil
}

func readItems(path string) (plan.Plan, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New(path + " is not a regular file")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxChecklistBytes+1))
	if len(data) > maxChecklistBytes {
		return nil, errors.New(path + " is larger than 1 MB")
	}
	return plan.Parse(string(text.UTF8(data))).Marked(), err
}

// update reads the file after a round, and closes the ticked tasks that the work bears out.
func (c *Checklist) update(round int, e effort) {
	items, _ := readItems(c.path) // a list that has gone has lost all its items
	now := c.match(items)
	asked, closedAny := c.next(), false
	for _, t := range c.tasks {
		item, listed := now[t]
		switch {
		case t.standing == doneBefore, t.standing == ruledOut, !listed && t.standing == closed:
		case !listed:
			t.standing = removed
		case item.State != plan.Done || !item.Required():
			t.standing = unticked
		case t.round > 0:
			t.standing = closed
		case len(t.Paths) > 0 && !slices.ContainsFunc(t.Paths, e.exists):
			t.standing = fileless
		case c.bearsOut(t, t == asked, e):
			t.standing, t.round, closedAny = closed, round, true
		default:
			t.standing = unearned
		}
	}
	c.unclaimed = !closedAny && (c.unclaimed || e.worked)
}

func (c *Checklist) bearsOut(t *task, asked bool, e effort) bool {
	switch {
	case slices.ContainsFunc(t.Paths, e.changed), e.ran && t.needsNoEdit():
		return true
	case t.standing == unearned:
		// Work on one task must not vouch for all that were ticked ahead of time.
		return asked && e.worked
	}
	return e.worked || c.unclaimed
}

func (t *task) needsNoEdit() bool {
	part := request.ReadPart(t.Text)
	return t.Role == plan.Check || len(t.Commands) > 0 || part.Verifies || part.Deeds != 0
}

// match finds each task in the list as it is now: by its words, or else
// as the start of an item, since agents add notes.
func (c *Checklist) match(items plan.Plan) map[*task]plan.Item {
	found := map[*task]plan.Item{}
	for _, same := range []func(was, now plan.Item) bool{
		func(was, now plan.Item) bool { return was.Text == now.Text && slices.Equal(was.Headings, now.Headings) },
		func(was, now plan.Item) bool { return was.Text == now.Text },
		func(was, now plan.Item) bool {
			note, noted := strings.CutPrefix(now.Text, strings.TrimSuffix(was.Text, "."))
			return noted && strings.IndexAny(note, " .:,") == 0
		},
	} {
		for _, t := range c.tasks {
			if _, ok := found[t]; ok {
				continue
			}
			if i := slices.IndexFunc(items, func(now plan.Item) bool { return same(t.Item, now) }); i >= 0 {
				found[t] = items[i]
				items = slices.Delete(items, i, i+1)
			}
		}
	}
	return found
}

// next is the first open task, or nil. A nil Checklist has none.
func (c *Checklist) next() *task {
	for _, t := range c.all() {
		if t.open() {
			return t
		}
	}
	return nil
}

func (c *Checklist) all() []*task {
	if c == nil {
		return nil
	}
	return c.tasks
}

// count returns how many tasks are open, and how many have closed at some time in the run.
func (c *Checklist) count() (open, earned int) {
	for _, t := range c.all() {
		if t.open() {
			open++
		}
		if t.round > 0 {
			earned++
		}
	}
	return open, earned
}

// step asks for the next task in the user's own words.
func (c *Checklist) step() string {
	t, file := c.next(), literal(c.path)
	words := `"` + plain(t.Text, 400) + `"`
	switch t.standing {
	case removed:
		return fmt.Sprintf("This item is no longer in %s: %s. Put it back as it was, do it, and then mark it as done.", file, words)
	case unearned, fileless:
		return fmt.Sprintf("This item of %s is marked as done, but the work for it is not there: %s. Do that work now.", file, words)
	}
	return fmt.Sprintf("The next open item in %s is: %s. Do it and mark it as done there, then go on with the others.", file, words)
}
