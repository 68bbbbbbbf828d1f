package transcript

import (
	"cmp"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// read fills in what the arguments say, for each kind of tool.
func (c *Use) read(args Value) {
	limit := InputLimit
	switch c.Tool {
	case Shell:
		c.readShell(args)
		limit = LabelLimit / 4 // the rest is in the command
	case Poll:
		c.Job = args.Any("session_id", "sessionId", "task_id", "shell_id", "shellId", "bash_id", "agentId", "cell_id", "id").Text(LabelLimit)
		name := scan.Squash(c.Name)
		c.kills = scan.ContainsAny(name, "kill", "stop") || args.Get("action").Is("kill")
	case Edit:
		c.Changes = changesIn(c.Name, args)
		limit = LabelLimit / 4
	case OtherTool:
		if pathOf(args).Exists() || args.Any("patch", "diff").IsString() {
			c.Changes = changesIn(c.Name, args)
		}
	case Look:
		if scan.ContainsAny(scan.Squash(c.Name), "read", "view", "cat", "open", "edit") {
			c.path = pathOf(args).Text(LabelLimit)
		}
	case TodoTool:
		c.Todos = todosIn(scan.Squash(c.Name), args)
	case Ask:
		c.Input = questionIn(args)
	case Plan:
		c.Input = args.Any("plan", "response").Text(TextLimit)
	case Subagent:
		c.Input = args.Any("description", "task_name", "prompt", "message", "task").Text(InputLimit)
	}
	c.Background = args.Any("run_in_background", "is_background", "isBackground", "background").True()
	if c.Input == "" && args.IsString() {
		c.Input = args.Text(limit)
	} else if c.Input == "" {
		c.Input = args.Compact(limit)
	}
}

func (c *Use) readShell(args Value) {
	command := CommandOf(args)
	switch {
	case args.Get("commands").IsArray():
		c.Command = TextOf(command, CommandLimit)
	case command.IsArray():
		c.Command = ScriptOf(command)
	default:
		c.Command = command.Text(CommandLimit)
	}
	c.dir = args.Any("workdir", "dir_path").Text(LabelLimit)
	c.keystrokes = args.Get("keystrokes").Exists()
	switch script := strings.TrimSpace(c.Command); {
	case c.keystrokes && script == "", args.Get("is_input").True(), args.Get("is_input").Is("true"):
		c.Tool, c.Command = Poll, ""
	case scan.HasAnyPrefix(script, "apply_patch", "applypatch") && strings.Contains(script, patchStart):
		c.Tool, c.Command, c.Changes = Edit, "", PatchChanges(TextOf(command, WholeLimit), "")
	case script == SubmitCommand:
		c.Tool, c.Command = Finish, ""
	}
}

// SubmitCommand is how mini-swe-agent says that it is done.
const SubmitCommand = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"

// ScriptOf returns the script that an argument vector runs.
func ScriptOf(argv Value) string {
	var words []string
	for word := range argv.Elements() {
		words = append(words, word.Text(CommandLimit))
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
	return rawjson.Ends(strings.Join(words, " "), CommandLimit)
}

func todosIn(name string, args Value) *TodoEdit {
	switch {
	case strings.Contains(name, "create"):
		return &TodoEdit{Mode: createTodo, Items: []TodoItem{todoItemOf(args)}}
	case name == "taskupdate" || name == "trackerupdatetask":
		it := todoItemOf(args)
		it.Content = args.Any("subject", "title").Text(LabelLimit)
		return &TodoEdit{Mode: MergeTodos, Items: []TodoItem{it}}
	}
	list := args.Any("todos", "plan", "todoList", "todo_list", "task_list", "tasks", "items", "steps")
	switch {
	case args.IsArray():
		return TodoList(ReplaceTodos, args)
	case !list.Exists():
		return nil
	case args.Get("merge").True():
		return TodoList(MergeTodos, list)
	}
	return TodoList(ReplaceTodos, list)
}

func questionIn(args Value) string {
	ask := func(v Value) string {
		return v.Any("question", "title", "prompt", "message", "text").Or(v).Text(InputLimit)
	}
	var questions []string
	for q := range args.Get("questions").Elements() {
		questions = append(questions, ask(q))
	}
	return cmp.Or(rawjson.Ends(strings.Join(questions, "\n"), TextLimit), ask(args))
}
