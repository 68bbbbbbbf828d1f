package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// A todoEdit is one change to the agent's list.
type todoEdit struct {
	mode  todoMode
	items []todoItem
}

type todoMode uint8

const (
	replaceTodos todoMode = iota // the items are the whole list
	mergeTodos                   // they change the items with their ids, or are new
	createTodo                   // one new item, whose id is in the call's result
	refreshTodos                 // the host's view of items that others may have changed
)

// deleted is the status that takes an item off the list.
const deleted = "deleted"

// A todoItem leaves empty what it does not change.
type todoItem struct{ id, content, status string }

func (e *todoEdit) size() (n int) {
	if e != nil {
		for _, it := range e.items {
			n += 48 + len(it.content)
		}
	}
	return n
}

// A todoStep is an edit, with the call that made it if there is one.
type todoStep struct {
	edit *todoEdit
	slot *slot
	pos  Position
}

// todos notes an edit that no call made.
func (d *decoder) todos(edit *todoEdit) {
	if len(edit.items) > 0 || edit.mode == replaceTodos {
		d.then(func(b *builder) { b.todos = append(b.todos, todoStep{edit: edit, pos: b.pos}) })
	}
}

// todoList reads a list of objects, a list of strings, or lines such as "1. [pending] text".
func todoList(mode todoMode, list value) *todoEdit {
	edit := &todoEdit{mode: mode}
	if list = list.Embedded(); list.IsString() {
		edit.items = checklist(list.Text(textLimit))
	}
	for v := range list.Elements() {
		edit.items = append(edit.items, todoItemOf(v))
	}
	return edit
}

func todoItemOf(v value) todoItem {
	if v.IsString() {
		return todoItem{content: v.Text(labelLimit)}
	}
	it := todoItem{
		id:      v.Any("id", "taskId", "task_id").Text(labelLimit),
		content: todoText(v).Text(labelLimit),
		status:  todoStatus(v.Any("status", "state").Word()),
	}
	if it.status == "" && v.Any("done", "completed").True() {
		it.status = Completed
	}
	return it
}

func todoText(item value) value {
	return item.Any("content", "subject", "step", "title", "text", "task", "description", "name")
}

func checklist(text string) (items []todoItem) {
	for line := range strings.Lines(text) {
		rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t-*0123456789.)"), "[")
		mark, content, closed := strings.Cut(rest, "]")
		if content = strings.TrimSpace(content); ok && closed && content != "" {
			items = append(items, todoItem{content: own(content, labelLimit), status: todoStatus(mark)})
		}
	}
	return items
}

func todoStatus(word string) string {
	if word == "-" || word == "~" {
		return InProgress
	}
	switch squash(word) {
	case "":
		return ""
	case "inprogress", "active", "doing", "started", "running", "wip":
		return InProgress
	case "completed", "complete", "done", "finished", "closed", "x":
		return Completed
	case "cancelled", "canceled", "skipped", "abandoned", "blocked", "deferred":
		return Cancelled
	case deleted, "removed":
		return deleted
	}
	return Pending
}

// replayTodos returns the list after every edit that went through.
func replayTodos(steps []todoStep) []Todo {
	steps = slices.DeleteFunc(steps, func(s todoStep) bool {
		return s.slot != nil && (s.slot.Outcome == Failed || s.slot.Outcome == Denied)
	})
	for i, s := range slices.Backward(steps) {
		if s.edit.mode == replaceTodos {
			steps = steps[i:]
			break
		}
	}
	if len(steps) == 0 {
		return nil
	}
	l := todoState{index: map[string]int{}}
	for _, s := range steps {
		for _, it := range s.edit.items {
			l.apply(s, it)
		}
	}
	return slices.DeleteFunc(l.todos, func(t Todo) bool { return t.Status == deleted })
}

type todoState struct {
	todos []Todo
	index map[string]int
}

func (l *todoState) apply(s todoStep, it todoItem) {
	event := -1
	if s.slot != nil {
		event = int(s.slot.event)
		if s.edit.mode == createTodo {
			it.id = cmp.Or(it.id, createdID(s.slot.Output))
		}
	}
	id := cmp.Or(it.id, it.content)
	i, known := l.index[id]
	switch mode := s.edit.mode; {
	case mode == refreshTodos:
		if known {
			l.todos[i].Status = cmp.Or(it.status, l.todos[i].Status)
		}
	case mode == mergeTodos && known:
		t := l.todos[i]
		l.todos[i] = Todo{Content: cmp.Or(it.content, t.Content), Status: cmp.Or(it.status, t.Status), Event: event, Pos: s.pos}
	case it.content != "":
		l.index[id] = len(l.todos)
		l.todos = append(l.todos, Todo{Content: it.content, Status: cmp.Or(it.status, Pending), Event: event, Pos: s.pos})
	}
}

// createdID reads the id in a result such as "Task #3 created".
func createdID(output string) string {
	for _, label := range []string{"#", `"id":`, "ID:", "id:"} {
		if _, rest, ok := strings.Cut(output, label); ok {
			return leadingID(rest)
		}
	}
	return ""
}
