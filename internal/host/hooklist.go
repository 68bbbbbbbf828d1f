package host

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/jsonedit"
)

// addedVersion is the value of a "version" that install had to add. The second
// space is how uninstall tells it from the user's own.
const addedVersion = "  1"

// A HookList is the wiring of a host that lists commands by event in a JSON file.
type HookList struct {
	Path                 string
	Event, SubagentEvent string
	// TopLevel means that the events are not wrapped in "hooks".
	TopLevel bool
	// Flat means that an event lists entries, and not groups of them.
	Flat bool
	// Versioned means that the file must say "version": 1.
	Versioned bool

	Shell Shell
	// TrustedByHash means that the host skips an entry that has changed, so
	// install leaves one that works as it is.
	TrustedByHash bool
	// The keys are "command" and "timeout" unless set.
	CommandKey, TimeoutKey string
	Milliseconds           bool
	Named                  bool
	// Extra is one more member of the entry.
	Extra string
	// Background, if set, holds the members that make an entry run in the background.
	Background string
}

// A listed is an entry with its place in the file.
type listed struct {
	Entry
	command hookCommand
	at      jsonedit.Path
	// alone means that its group holds nothing else.
	alone bool
}

func (l HookList) eventsPath(more ...any) jsonedit.Path {
	if l.TopLevel {
		return more
	}
	return append(jsonedit.Path{"hooks"}, more...)
}

func (l HookList) unit() time.Duration {
	if l.Milliseconds {
		return time.Millisecond
	}
	return time.Second
}

func (l HookList) keys() (command, timeout string) {
	return cmp.Or(l.CommandKey, "command"), cmp.Or(l.TimeoutKey, "timeout")
}

func (l HookList) timeout() string { return strconv.Itoa(int(Timeout / l.unit())) }

// element is a new item of an event's list.
func (l HookList) element(c hookCommand) string {
	commandKey, timeoutKey := l.keys()
	members := []string{`"type":"command"`}
	if l.Named {
		members = append(members, `"name":"doneyet"`)
	}
	members = append(members, Quote(commandKey)+":"+Quote(c.text(l.Shell)), Quote(timeoutKey)+":"+l.timeout())
	if l.Extra != "" {
		members = append(members, l.Extra)
	}
	if c.background {
		members = append(members, l.Background)
	}
	entry := "{" + strings.Join(members, ",") + "}"
	if l.Flat {
		return entry
	}
	return `{"hooks":[` + entry + "]}"
}

// find returns doneyet's entries for one event.
func (l HookList) find(d *jsonedit.Document, event, self string) []listed {
	var found []listed
	commandKey, timeoutKey := l.keys()
	for g, group := range ParseObject(d.JSON(l.eventsPath())).List(event) {
		entries := ParseObject(group).List("hooks")
		if l.Flat {
			entries = append(entries[:0], group)
		}
		for i, value := range entries {
			entry := ParseObject(value)
			command, ok := l.Shell.parse(entry.Text(commandKey), self)
			if !ok {
				continue
			}
			at := l.eventsPath(event, g)
			if !l.Flat {
				at = append(at, "hooks", i)
			}
			timeout, _ := strconv.ParseFloat(string(entry[timeoutKey]), 64) // Without one it is 0.
			found = append(found, listed{command: command, at: at, alone: len(entries) == 1, Entry: Entry{
				Path: l.Path, Command: entry.Text(commandKey), Program: command.program,
				Timeout: time.Duration(timeout * float64(l.unit())), Subagent: event != l.Event,
				Background: command.background, additions: command.variables + command.flags,
				list: &l, Group: g, Index: i,
			}})
		}
	}
	return found
}

func (l HookList) events() []string {
	if l.SubagentEvent == "" {
		return []string{l.Event}
	}
	return []string{l.Event, l.SubagentEvent}
}

// edit applies change to the file's content, and checks that the result parses.
func (l HookList) edit(change func(*jsonedit.Document) error) ([]Change, error) {
	old, err := ReadIfExists(l.Path)
	if err != nil {
		return nil, err
	}
	d, err := jsonedit.Parse(old)
	if err == nil {
		err = change(d)
	}
	if err == nil {
		_, err = jsonedit.Parse(d.Bytes())
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%w", l.Path, err)
	}
	return []Change{{Path: l.Path, Old: old, New: d.Bytes()}}, nil
}

// Entries implements Wiring.
func (l HookList) Entries(o Options) ([]Entry, error) {
	var entries []Entry
	_, err := l.edit(func(d *jsonedit.Document) error {
		for _, event := range l.events() {
			for _, e := range l.find(d, event, o.Program) {
				entries = append(entries, e.Entry)
			}
		}
		return nil
	})
	return entries, err
}

// Install implements Wiring.
func (l HookList) Install(o Options) ([]Change, error) {
	return l.edit(func(d *jsonedit.Document) error {
		if l.Versioned && d.JSON(jsonedit.Path{"version"}) == nil && !l.hasHooks(d) {
			if err := d.AddMember("version", addedVersion); err != nil {
				return err
			}
		}
		err := l.keepOne(d, l.Event, hookCommand{program: o.Program}, true)
		if l.SubagentEvent != "" {
			err = cmp.Or(err, l.keepOne(d, l.SubagentEvent, hookCommand{program: o.Program}, o.Subagents))
		}
		if err != nil || l.Background == "" {
			return err
		}
		// The two entries must judge alike, so this one takes the other's additions.
		twin := l.findKind(d, l.Event, o.Program, false)[0].command
		twin.background = true
		return l.keepOne(d, l.Event, twin, o.Background)
	})
}

func (l HookList) findKind(d *jsonedit.Document, event, self string, background bool) []listed {
	return slices.DeleteFunc(l.find(d, event, self), func(e listed) bool { return e.Background != background })
}

// keepOne updates the first entry of c's kind and removes the rest. If there is
// none, it adds one where that is wanted.
func (l HookList) keepOne(d *jsonedit.Document, event string, c hookCommand, wanted bool) error {
	found := l.findKind(d, event, c.program, c.background)
	switch {
	case len(found) > 0:
		if !c.background {
			c.variables, c.flags = found[0].command.variables, found[0].command.flags
		}
		l.update(d, found[0], c)
		l.remove(d, found[1:])
	case wanted:
		return d.Append(l.eventsPath(event), l.element(c))
	}
	return nil
}

func (l HookList) update(d *jsonedit.Document, e listed, c hookCommand) {
	commandKey, timeoutKey := l.keys()
	if l.TrustedByHash && e.Command == c.bare(l.Shell) && e.Timeout >= Timeout {
		return
	}
	if command := c.text(l.Shell); command != e.Command {
		d.Replace(append(slices.Clip(e.at), commandKey), Quote(command))
	}
	if e.Timeout < Timeout {
		d.Replace(append(slices.Clip(e.at), timeoutKey), l.timeout())
	}
}

func (l HookList) remove(d *jsonedit.Document, entries []listed) {
	for _, e := range slices.Backward(entries) {
		if e.alone && !l.Flat {
			e.at = e.at[:len(e.at)-2]
		}
		d.Remove(e.at)
	}
}

// Uninstall implements Wiring.
func (l HookList) Uninstall(o Options) ([]Change, error) {
	return l.edit(func(d *jsonedit.Document) error {
		for _, event := range slices.Backward(l.events()) {
			l.remove(d, l.find(d, event, o.Program))
		}
		if version := (jsonedit.Path{"version"}); l.Versioned && d.Text(version) == addedVersion && !l.hasHooks(d) {
			d.Remove(version)
		}
		return nil
	})
}

func (l HookList) hasHooks(d *jsonedit.Document) bool {
	events := ParseObject(d.JSON(l.eventsPath()))
	for event := range events {
		if len(events.List(event)) > 0 {
			return true
		}
	}
	return false
}
