package transcript

import (
	"cmp"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

// read fills in what the arguments say, for each kind of tool.
func (c *call) read(args value) {
	limit := inputLimit
	switch c.tool {
	case Shell:
		c.readShell(args)
		limit = labelLimit / 4 // the rest is in the command
	case Poll:
		c.job = args.Any("session_id", "sessionId", "task_id", "shell_id", "shellId", "bash_id", "agentId", "cell_id", "id").Text(labelLimit)
		name := squash(c.name)
		c.kills = containsAny(name, "kill", "stop") || args.Get("action").Is("kill")
	case Edit:
		c.changes = changesIn(c.name, args)
		limit = labelLimit / 4
	case Look:
		if containsAny(squash(c.name), "read", "view", "cat", "open", "edit") {
			c.path = pathOf(args).Text(labelLimit)
		}
	case TodoTool:
		c.todos = todosIn(squash(c.name), args)
	case Ask:
		c.input = questionIn(args)
	case Plan:
		c.input = args.Any("plan", "response").Text(textLimit)
	case Subagent:
		c.input = args.Any("description", "task_name", "prompt", "message", "task").Text(inputLimit)
	}
	c.background = args.Any("run_in_background", "is_background", "isBackground", "background").True()
	if c.input == "" && args.IsString() {
		c.input = args.Text(limit)
	} else if c.input == "" {
		c.input = args.Compact(limit)
	}
}

func (c *call) readShell(args value) {
	command := commandOf(args)
	switch {
	case args.Get("commands").IsArray():
		c.command = textOf(command, commandLimit)
	case command.IsArray():
		c.command = scriptOf(command)
	default:
		c.command = command.Text(commandLimit)
	}
	c.keystrokes = args.Get("keystrokes").Exists()
	switch script := strings.TrimSpace(c.command); {
	case c.keystrokes && script == "", args.Get("is_input").True(), args.Get("is_input").Is("true"):
		c.tool, c.command = Poll, ""
	case hasAnyPrefix(script, "apply_patch", "applypatch") && strings.Contains(script, patchStart):
		c.tool, c.command, c.changes = Edit, "", patchChanges(textOf(command, wholeLimit), "")
	case script == submitCommand:
		c.tool, c.command = Finish, ""
	}
}

// submitCommand is how mini-swe-agent says that it is done.
const submitCommand = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"

// scriptOf returns the script that an argument vector runs.
func scriptOf(argv value) string {
	var words []string
	for word := range argv.Elements() {
		words = append(words, word.Text(commandLimit))
	}
	if n := len(words); n >= 3 && strings.Contains(strings.ToLower(words[0]), "sh") {
		if flag := strings.ToLower(words[n-2]); flag == "-command" || strings.HasPrefix(flag, "-") && strings.HasSuffix(flag, "c") {
			return words[n-1]
		}
	}
	if len(words) == 1 {
		return words[0]
	}
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n'\"\\$`|&;<>()*?#~") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return rawjson.Ends(strings.Join(words, " "), commandLimit)
}

func todosIn(name string, args value) *todoEdit {
	switch {
	case strings.Contains(name, "create"):
		return &todoEdit{mode: createTodo, items: []todoItem{todoItemOf(args)}}
	case name == "taskupdate" || name == "trackerupdatetask":
		it := todoItemOf(args)
		it.content = args.Any("subject", "title").Text(labelLimit)
		return &todoEdit{mode: mergeTodos, items: []todoItem{it}}
	}
	list := args.Any("todos", "plan", "todoList", "todo_list", "task_list", "tasks", "items", "steps")
	switch {
	case args.IsArray():
		return todoList(replaceTodos, args)
	case !list.Exists():
		return nil
	case args.Get("merge").True():
		return todoList(mergeTodos, list)
	}
	return todoList(replaceTodos, list)
}

func questionIn(args value) string {
	ask := func(v value) string {
		return v.Any("question", "title", "prompt", "message", "text").Or(v).Text(inputLimit)
	}
	var questions []string
	for q := range args.Get("questions").Elements() {
		questions = append(questions, ask(q))
	}
	return cmp.Or(rawjson.Ends(strings.Join(questions, "\n"), textLimit), ask(args))
}
