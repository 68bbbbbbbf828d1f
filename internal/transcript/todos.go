package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// A TodoEdit is one change to the agent's list.
type TodoEdit struct {
	Mode  todoMode
	Items []TodoItem
}

type todoMode uint8

const (
	ReplaceTodos todoMode = iota // the items are the whole list
	MergeTodos                   // they change the items with their ids, or are new
	createTodo                   // one new item, whose id is in the call's result
	RefreshTodos                 // the host's view of items that others may have changed
)

// Deleted is the status that takes an item off the list.
const Deleted = "deleted"

// A TodoItem leaves empty what it does not change.
type TodoItem struct{ ID, Content, Status string }

func (e *TodoEdit) size() (n int) {
	if e != nil {
		for _, it := range e.Items {
			n += 48 + len(it.Content)
		}
	}
	return n
}

// A todoStep is an edit, with the call that made it if there is one.
type todoStep struct {
	edit *TodoEdit
	slot *Slot
	pos  Position
}

// Todos notes an edit that no call made.
func (d *Decoder) Todos(edit *TodoEdit) {
	if len(edit.Items) > 0 || edit.Mode == ReplaceTodos {
		d.Then(func(b *Builder) { b.todos = append(b.todos, todoStep{edit: edit, pos: b.Pos}) })
	}
}

// TodoList reads a list of objects, a list of strings, or lines such as "1. [pending] text".
func TodoList(mode todoMode, list Value) *TodoEdit {
	edit := &TodoEdit{Mode: mode}
	if list = list.Embedded(); list.IsString() {
		edit.Items = checklist(list.Text(TextLimit))
	}
	for v := range list.Elements() {
		edit.Items = append(edit.Items, todoItemOf(v))
	}
	return edit
}

func todoItemOf(v Value) TodoItem {
	if v.IsString() {
		return TodoItem{Content: v.Text(LabelLimit)}
	}
	it := TodoItem{
		ID:      v.Any("id", "taskId", "task_id").Text(LabelLimit),
		Content: todoText(v).Text(LabelLimit),
		Status:  TodoStatus(v.Any("status", "state").Word()),
	}
	if it.Status == "" && v.Any("done", "completed").True() {
		it.Status = Completed
	}
	return it
}

func todoText(item Value) Value {
	return item.Any("content", "subject", "step", "title", "text", "task", "description", "name")
}

func checklist(text string) (items []TodoItem) {
	for line := range strings.Lines(text) {
		rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t-*0123456789.)"), "[")
		mark, content, closed := strings.Cut(rest, "]")
		if content = strings.TrimSpace(content); ok && closed && content != "" {
			items = append(items, TodoItem{Content: Own(content, LabelLimit), Status: TodoStatus(mark)})
		}
	}
	return items
}

// TodoStatus reads any host's word for an item's state.
func TodoStatus(word string) string {
	if word == "-" || word == "~" {
		return InProgress
	}
	switch scan.Squash(word) {
	case "":
		return ""
	case "inprogress", "active", "doing", "started", "running", "wip":
		return InProgress
	case "completed", "complete", "done", "finished", "closed", "x":
		return Completed
	case "cancelled", "canceled", "skipped", "abandoned", "blocked", "deferred":
		return Cancelled
	case Deleted, "removed":
		return Deleted
	}
	return Pending
}

// replayTodos returns the list after every edit that went through.
func replayTodos(steps []todoStep) []Todo {
	steps = slices.DeleteFunc(steps, func(s todoStep) bool {
		return s.slot != nil && (s.slot.Outcome == Failed || s.slot.Outcome == Denied)
	})
	for i, s := range slices.Backward(steps) {
		if s.edit.Mode == ReplaceTodos {
			steps = steps[i:]
			break
		}
	}
	if len(steps) == 0 {
		return nil
	}
	l := todoState{index: map[string]int{}}
	for _, s := range steps {
		for _, it := range s.edit.Items {
			l.apply(s, it)
		}
	}
	return slices.DeleteFunc(l.todos, func(t Todo) bool { return t.Status == Deleted })
}

type todoState struct {
	todos []Todo
	index map[string]int
}

func (l *todoState) apply(s todoStep, it TodoItem) {
	event := -1
	if s.slot != nil {
		event = int(s.slot.event)
		if s.edit.Mode == createTodo {
			it.ID = cmp.Or(it.ID, createdID(s.slot.Output))
		}
	}
	id := cmp.Or(it.ID, it.Content)
	i, known := l.index[id]
	switch mode := s.edit.Mode; {
	case mode == RefreshTodos:
		if known {
			l.todos[i].Status = cmp.Or(it.Status, l.todos[i].Status)
		}
	case mode == MergeTodos && known:
		t := l.todos[i]
		l.todos[i] = Todo{Content: cmp.Or(it.Content, t.Content), Status: cmp.Or(it.Status, t.Status), Event: event, Pos: s.pos}
	case it.Content != "":
		l.index[id] = len(l.todos)
		l.todos = append(l.todos, Todo{Content: it.Content, Status: cmp.Or(it.Status, Pending), Event: event, Pos: s.pos})
	}
}

// createdID reads the id in a result such as "Task #3 created".
func createdID(output string) string {
	for _, label := range []string{"#", `"id":`, "ID:", "id:"} {
		if _, rest, ok := strings.Cut(output, label); ok {
			return scan.LeadingID(rest)
		}
	}
	return ""
}

// CopyOfTodos credits the host's copy of the list to the call that last wrote it.
// Without such a call in sight, the list is an earlier objective's.
func (d *Decoder) CopyOfTodos(edit *TodoEdit) {
	d.Then(func(b *Builder) {
		if n := len(b.todos); n > 0 {
			b.todos = append(b.todos, todoStep{edit: edit, slot: b.todos[n-1].slot, pos: b.Pos})
		}
	})
}
