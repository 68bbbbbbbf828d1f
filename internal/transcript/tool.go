package transcript

import (
	"slices"
	"strings"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// Call adds a tool call of any host or framework. The arguments may be an object,
// JSON in a string, or plain text. A format may adjust the call that is returned.
func (d *Decoder) Call(id Key, name string, args Value) *Use {
	args = args.Embedded()
	served := isServed(name)
	if inner := args.Any("tool_name", "name"); inner.IsString() && isDispatcher(name) {
		name, args = inner.Text(LabelLimit), args.Any("arguments", "params", "args", "input").Embedded()
	}
	c := &Use{Name: name, Tool: toolOf(name, args)}
	if served || isServed(name) {
		c.NotHosts()
	}
	c.read(args)
	d.Add(Item{Kind: Action, ID: id, Call: c})
	if c.Tool == Finish {
		d.Say(Agent, args.Any("result", "summary", "message", "answer", "final_answer", "response", "text").Text(ReplyLimit))
	}
	return c
}

// isServed reports whether a tool's name shows that an MCP server answers it.
func isServed(name string) bool {
	return strings.Contains(name, "__") || strings.Contains(strings.ToLower(name), "mcp")
}

// NotHosts says that someone other than the host writes the call's result, which
// therefore cannot be the user's answer or approval.
func (c *Use) NotHosts() {
	if c.Tool == Ask || c.Tool == Plan {
		c.Tool = OtherTool
	}
}

// isDispatcher reports whether a tool only calls the one that its arguments name.
func isDispatcher(name string) bool {
	switch scan.Squash(name) {
	case "toolcall", "calltool", "executetool", "usemcptool", "callmcptool":
		return true
	}
	return false
}

func toolOf(name string, args Value) Tool {
	if strings.HasSuffix(name, "update_goal") {
		return Finish
	}
	// Frameworks prefix a namespace, as in "functions.shell" or "mcp__files__write_file".
	if i := strings.LastIndex(name, "__"); i >= 0 {
		if name = name[i+2:]; !CommandOf(args).Exists() && !pathOf(args).Exists() {
			return toolByShape(name, args) // a server's "create_task" is not the agent's list
		}
	}
	name = name[strings.LastIndexAny(name, "./:")+1:]
	switch tool := toolNamed(scan.Squash(name)); {
	case tool == OtherTool, tool == Shell && !CommandOf(args).Exists(): // such as a "run" of something else
		return toolByShape(name, args)
	case tool == Edit && args.Get("command").Is("view"):
		return Look
	default:
		return tool
	}
}

func toolNamed(name string) Tool {
	switch name {
	case "bash", "sh", "zsh", "shell", "terminal", "powershell", "pwsh", "cmd", "exec", "execute", "run", "monitor":
		return Shell
	case "writestdin", "bashoutput", "taskoutput", "agentoutput", "readbash", "writebash", "process", "commandstatus",
		"getterminaloutput", "await", "awaitshell", "wait", "waitagent", "killshell", "killbash", "stopbash", "taskstop":
		return Poll
	case "edit", "multiedit", "write", "create", "replace", "patch", "applypatch", "applydiff", "notebookedit", "editnotebook",
		"strreplace", "strreplaceeditor", "strreplacebasededittool", "texteditor", "fileeditor", "editor",
		"writefile", "writetofile", "editfile", "createfile", "replaceinfile", "searchreplace", "deletefile":
		return Edit
	case "read", "view", "cat", "ls", "grep", "rg", "glob", "webfetch", "websearch", "googlewebsearch", "codebasesearch",
		"filesearch", "semanticsearch", "toolsearch", "imageread", "notebookread", "lsp", "skill", "think", "sleep",
		"sequentialthinking", "enterplanmode", "switchmode", "reportintent", "teamcreate", "teamdelete",
		"savememory", "pushnotification", "closeagent":
		return Look
	case "todo", "todos", "todowrite", "todoread", "writetodos", "updatetodos", "settodos", "updatetodolist", "managetodolist",
		"todolist", "updateplan", "taskcreate", "taskupdate", "tasklist", "taskget", "tasktracker",
		"trackercreatetask", "trackerupdatetask":
		return TodoTool
	case "ask", "askuser", "askuserquestion", "askquestion", "askfollowupquestion", "askhuman", "askclarification", "question",
		"requestuserinput", "requestuserinputasync", "getuserinput", "humaninput", "messageaskuser":
		return Ask
	case "exitplanmode", "exitspecmode", "createplan", "submitplan", "proposeplan", "planexit", "planmoderespond":
		return Plan
	case "agent", "task", "subagent", "spawnagent", "invokeagent", "runsubagent", "dispatchagent", "delegate",
		"delegatetask", "newtask", "workflow":
		return Subagent
	case "finish", "done", "submit", "submitandexit", "attemptcompletion", "taskcomplete", "taskdone", "marktaskcomplete",
		"finalanswer", "finalresult", "structuredoutput", "returnresult":
		return Finish
	}
	return OtherTool
}

// toolByShape classifies an unfamiliar tool by the words in its name and by its arguments.
func toolByShape(name string, args Value) Tool {
	words := wordsOf(name)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(wanted, w) })
	}
	switch {
	case CommandOf(args).Exists() && has("bash", "shell", "terminal", "command", "commands", "cmd", "powershell"),
		args.Any("command", "cmd").Exists() && has("run", "exec", "execute", "process"):
		return Shell
	case args.Get("todos").Exists():
		return TodoTool
	case pathOf(args).Exists() && has("write", "edit", "replace", "patch", "insert", "append", "save", "delete", "remove"),
		pathOf(args).Exists() && has("create", "update", "modify") && has("file", "code", "source"),
		args.Any("patch", "diff").IsString() && has("apply", "edit"):
		return Edit
	case has("and", "or"):
	case len(words) > 0 && slices.Contains([]string{
		"read", "get", "list", "search", "find", "fetch", "view", "grep", "glob", "show", "describe", "lookup",
	}, words[0]), has("file", "dir", "web") && has("read", "search", "list", "view", "open"):
		return Look
	}
	return OtherTool
}

func wordsOf(name string) []string {
	var b strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(b.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// CommandOf returns the command among a call's arguments.
func CommandOf(args Value) Value {
	if args.IsString() || args.IsArray() {
		return args
	}
	return args.Any("command", "cmd", "keystrokes", "commands", "script", "CommandLine", "command_line", "input", "code")
}

func pathOf(args Value) Value {
	return args.Any("file_path", "path", "filePath", "target_file", "TargetFile", "absolute_path", "notebook_path",
		"file", "filename", "file_name", "fileName", "filepath", "relative_path")
}
