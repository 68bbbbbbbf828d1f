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

// A hookList is the wiring of a host that lists commands by event in a JSON file.
type hookList struct {
	path                 string
	event, subagentEvent string
	// topLevel means that the events are not wrapped in "hooks".
	topLevel bool
	// flat means that an event lists entries, and not groups of them.
	flat bool
	// versioned means that the file must say "version": 1.
	versioned bool

	shell shell
	// neverFail is for a host that might take a failing command for a block.
	neverFail bool
	// The keys are "command" and "timeout" unless set.
	commandKey, timeoutKey string
	milliseconds           bool
	named                  bool
	// extra is one more member of the entry.
	extra string
}

// A listed is an entry with its place in the file.
type listed struct {
	Entry
	command hookCommand
	at      jsonedit.Path
	// alone means that its group holds nothing else.
	alone bool
}

func (l hookList) eventsPath(more ...any) jsonedit.Path {
	if l.topLevel {
		return more
	}
	return append(jsonedit.Path{"hooks"}, more...)
}

func (l hookList) unit() time.Duration {
	if l.milliseconds {
		return time.Millisecond
	}
	return time.Second
}

func (l hookList) keys() (command, timeout string) {
	return cmp.Or(l.commandKey, "command"), cmp.Or(l.timeoutKey, "timeout")
}

func (l hookList) timeout() string { return strconv.Itoa(int(Timeout / l.unit())) }

// element is a new item of an event's list. What it says must never change, or
// Codex's users would lose the hook until they trust it again.
func (l hookList) element(program string) string {
	commandKey, timeoutKey := l.keys()
	members := []string{`"type":"command"`}
	if l.named {
		members = append(members, `"name":"doneyet"`)
	}
	command := hookCommand{program: program}.text(l.shell, l.neverFail)
	members = append(members, quote(commandKey)+":"+quote(command), quote(timeoutKey)+":"+l.timeout())
	if l.extra != "" {
		members = append(members, l.extra)
	}
	entry := "{" + strings.Join(members, ",") + "}"
	if l.flat {
		return entry
	}
	return `{"hooks":[` + entry + "]}"
}

// find returns doneyet's entries for one event.
func (l hookList) find(d *jsonedit.Document, event, self string) []listed {
	var found []listed
	commandKey, timeoutKey := l.keys()
	for g, group := range parseObject(d.JSON(l.eventsPath())).list(event) {
		entries := parseObject(group).list("hooks")
		if l.flat {
			entries = append(entries[:0], group)
		}
		for i, value := range entries {
			entry := parseObject(value)
			command, ok := l.shell.parse(entry.text(commandKey), self)
			if !ok {
				continue
			}
			at := l.eventsPath(event, g)
			if !l.flat {
				at = append(at, "hooks", i)
			}
			timeout, _ := strconv.ParseFloat(string(entry[timeoutKey]), 64) // Without one it is 0.
			found = append(found, listed{command: command, at: at, alone: len(entries) == 1, Entry: Entry{
				Path: l.path, Command: entry.text(commandKey), Program: command.program,
				Timeout: time.Duration(timeout * float64(l.unit())), Subagent: event != l.event,
				list: &l, group: g, index: i,
			}})
		}
	}
	return found
}

func (l hookList) events() []string {
	if l.subagentEvent == "" {
		return []string{l.event}
	}
	return []string{l.event, l.subagentEvent}
}

// edit applies change to the file's content, and checks that the result parses.
func (l hookList) edit(change func(*jsonedit.Document) error) ([]Change, error) {
	old, err := readIfExists(l.path)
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
		return nil, fmt.Errorf("%s:%w", l.path, err)
	}
	return []Change{{Path: l.path, Old: old, New: d.Bytes()}}, nil
}

func (l hookList) entries(o Options) ([]Entry, error) {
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

func (l hookList) install(o Options) ([]Change, error) {
	return l.edit(func(d *jsonedit.Document) error {
		if l.versioned && d.JSON(jsonedit.Path{"version"}) == nil && !l.hasHooks(d) {
			if err := d.AddMember("version", addedVersion); err != nil {
				return err
			}
		}
		for _, event := range l.events() {
			if found := l.find(d, event, o.Program); len(found) > 0 {
				l.update(d, found[0], o.Program)
				l.remove(d, found[1:])
			} else if event == l.event || o.Subagents {
				if err := d.Append(l.eventsPath(event), l.element(o.Program)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// update points an entry at program, and keeps what the user has added to it.
func (l hookList) update(d *jsonedit.Document, e listed, program string) {
	commandKey, timeoutKey := l.keys()
	e.command.program = program
	if command := e.command.text(l.shell, l.neverFail); command != e.Command {
		d.Replace(append(slices.Clip(e.at), commandKey), quote(command))
	}
	if e.Timeout < Timeout {
		d.Replace(append(slices.Clip(e.at), timeoutKey), l.timeout())
	}
}

func (l hookList) remove(d *jsonedit.Document, entries []listed) {
	for _, e := range slices.Backward(entries) {
		if e.alone && !l.flat {
			e.at = e.at[:len(e.at)-2]
		}
		d.Remove(e.at)
	}
}

func (l hookList) uninstall(o Options) ([]Change, error) {
	return l.edit(func(d *jsonedit.Document) error {
		for _, event := range slices.Backward(l.events()) {
			l.remove(d, l.find(d, event, o.Program))
		}
		if version := (jsonedit.Path{"version"}); l.versioned && d.Text(version) == addedVersion && !l.hasHooks(d) {
			d.Remove(version)
		}
		return nil
	})
}

func (l hookList) hasHooks(d *jsonedit.Document) bool {
	events := parseObject(d.JSON(l.eventsPath()))
	for event := range events {
		if len(events.list(event)) > 0 {
			return true
		}
	}
	return false
}

// alternatives are files of which a host reads only the first.
type alternatives []hookList

func (a alternatives) install(o Options) ([]Change, error) { return a[0].install(o) }

func (a alternatives) entries(o Options) ([]Entry, error) { return a[0].entries(o) }

func (a alternatives) uninstall(o Options) ([]Change, error) {
	var all []Change
	for _, l := range a {
		changes, err := l.uninstall(o)
		if err != nil {
			return nil, err
		}
		all = append(all, changes...)
	}
	return all, nil
}
