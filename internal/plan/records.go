package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A record is a task as a planning tool stores it: named fields, not prose.
type record struct {
	line   int
	fields map[string]string
}

func (r record) item() (Item, bool) {
	f := r.fields
	it := Item{ID: f["id"], Text: cmp.Or(f["title"], f["content"], f["name"], f["description"]), Line: r.line}
	it.State, it.Optional = stateNamed(f["status"])
	switch f["passes"] {
	case "true":
		it.State = Done
	case "false":
		it.State = Open
	}
	if it.Text != f["description"] {
		it.Detail = f["description"]
	}
	if l := labelOf(it.ID + "."); l.number != "" {
		it.labels = []label{l}
	}
	it.Paths, it.Commands = targets(it.Text), Commands(it.Text+" "+it.Detail)
	return it, it.Text != "" && it.State != Unmarked
}

// parseJSON finds the objects that have a title and a status, as in Ralph's
// prd.json, Task Master's tasks.json and the JSON Lines of beads.
func parseJSON(content string) Plan {
	if start := strings.TrimSpace(content); !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "[") {
		return nil
	}
	var p Plan
	// The objects that are open, each with the length of p when it began.
	type object struct {
		record
		name  string
		first int
	}
	var open []object
	line, counted := 1, 0
	d := jsontext.NewDecoder(strings.NewReader(content), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for {
		token, err := d.ReadToken()
		if err != nil {
			break
		}
		container, position := d.StackIndex(d.StackDepth())
		switch kind := token.Kind(); {
		case kind == '{':
			line, counted = line+strings.Count(content[counted:d.InputOffset()], "\n"), int(d.InputOffset())
			open = append(open, object{record: record{line, map[string]string{}}, first: len(p)})
		case kind == '}':
			o := open[len(open)-1]
			open = open[:len(open)-1]
			if it, ok := o.item(); ok {
				p[o.first:].putUnder(it)
				p = slices.Insert(p, o.first, it)
			}
		case container != '{' || kind == ']':
		case position%2 == 1:
			open[len(open)-1].name = strings.ToLower(token.String())
		default:
			o := open[len(open)-1]
			o.fields[o.name] = token.String()
		}
	}
	return p
}

// putUnder makes the items subtasks of parent.
func (p Plan) putUnder(parent Item) {
	for i := range p {
		it := &p[i]
		if parent.ID != "" && it.ID != "" && !strings.HasPrefix(it.ID, parent.ID+".") {
			it.ID = parent.ID + "." + it.ID
		}
		it.labels = nil
		if l := labelOf(it.ID); l.number != "" {
			it.labels = []label{l}
		}
		it.Headings, it.Optional = append([]string{parent.Text}, it.Headings...), it.Optional || parent.Optional
	}
}

// parseFrontMatter reads the to-dos at the top of a Cursor plan.
func parseFrontMatter(content string) Plan {
	rest, ok := strings.CutPrefix(content, "---\n")
	front, _, closed := strings.Cut(rest, "\n---")
	if !ok || !closed {
		return nil
	}
	var records []record
	for i, line := range strings.Split(front, "\n") {
		line, starts := strings.CutPrefix(strings.TrimSpace(line), "- ")
		if starts {
			records = append(records, record{i + 2, map[string]string{}})
		}
		if name, value, ok := strings.Cut(line, ":"); ok && len(records) > 0 {
			records[len(records)-1].fields[name] = strings.Trim(value, ` "'`)
		}
	}
	var p Plan
	for _, r := range records {
		if it, ok := r.item(); ok {
			p = append(p, it)
		}
	}
	return p
}

var taskTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<task type="([^"]*)"[^>]*>(.*?)</task>`) })

// parseTaskTags reads the <task> elements of a GSD plan. Their content is prose, which no XML parser would take.
func parseTaskTags(content string) Plan {
	if !strings.Contains(content, `<task type="`) {
		return nil
	}
	var p Plan
	line, counted := 1, 0
	for _, m := range taskTag().FindAllStringSubmatchIndex(content, -1) {
		line, counted = line+strings.Count(content[counted:m[0]], "\n"), m[0]
		kind, body := content[m[2]:m[3]], content[m[4]:m[5]]
		it := Item{
			Text: cmp.Or(element(body, "name"), element(body, "what-built"), kind), Detail: element(body, "action"), Line: line,
			Checkpoint: strings.HasPrefix(kind, "checkpoint"), Manual: strings.Contains(kind, "human"),
			Paths: Paths(element(body, "name") + " " + element(body, "files")), Commands: Commands(element(body, "verify")),
		}
		if command := cmp.Or(element(body, "automated"), element(body, "verify")); len(it.Commands) == 0 && isCommand(command) {
			it.Commands = []string{command}
		}
		if l := labelOf(it.Text); l.number != "" {
			it.ID, it.labels = l.written, []label{l}
		}
		p = append(p, it)
	}
	return p
}

func element(body, name string) string {
	_, rest, _ := strings.Cut(body, "<"+name+">")
	inside, _, _ := strings.Cut(rest, "</"+name+">")
	return strings.TrimSpace(inside)
}
