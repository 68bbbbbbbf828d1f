package work

import "testing"

func TestCallInText(t *testing.T) {
	for _, leak := range []string{
		"<tool_call>\n{\"name\": \"read\", \"arguments\": {\"path\": \"a\"}}\n</tool_call>",
		"Looking.\n\n<function=glob>\n<parameter=pattern>\n*.ts\n</parameter>\n</function>\n</tool_call>",
		"<function_calls>\n<invoke name=\"Write\">\n<parameter name=\"content\">\n```go\nx\n```\n</parameter>\n</invoke>\n</function_calls>",
		"I'll read it. <minimax:tool_call><invoke name=\"read\"></invoke></minimax:tool_call>",
		"<tool_call>read<arg_key>path</arg_key><arg_value>a</arg_value></tool_call>",
		`<|open|>toolscall tool="Edit" index="1"<|sep|><|open|>argument key="path"<|sep|>a<|close|>call<|sep|>`,
		`<|channel|>analysis<|message|>Look first.<|end|><|channel|>commentary to=functions.read_file <|constrain|>json<|message|>{"path":"a"}`,
		"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>read<｜tool▁sep｜>{\"path\":\"a\"}<｜tool▁call▁end｜>",
		`<|python_tag|>search.call(query="weather")`,
		`[TOOL_CALLS]read_file[ARGS]{"path": "a"}`,
		`[Calling tool: Read with {"path": "a"}]`,
		"<start_function_call>call:read{path:<escape>a<escape>}<end_function_call>",
		"<read_file>\n<path>a.go</path>\n</read_file>",
		"<bash>\nls -la\n</bash>",
		`<step do="list_files"><in dir="src"/></step>`,
		`{"name": "get_weather", "parameters": {"city": "Oslo"}}`,
		"Next I run it.\n{\n  \"tool\": \"bash\",\n  \"input\": {\"command\": \"ls\"}\n}",
		"```json\n{\"name\": \"read_file\", \"arguments\": {\"path\": \"a\"}}\n```",
		`{"tool_calls": [{"type": "function", "function": {"name": "ls", "arguments": "{}"}}]}`,
		`{"analysis": "x", "commands": [{"keystrokes": "ls\n"}]}`,
		"Checking.\n```tool_code\nprint(read_file(path='a'))\n```",
		"Action: search\nAction Input: {\"q\": \"x\"}",
		`[get_weather(city="Oslo")]`,
		`functions.read_file({"path": "a"})`,
		`<|a_start|><|plugin|>{"name":"ls","parameters":{"dir":"src"}}<|a_end|>`,
		`<|use|>Shell<|with|>{"command":"make"}<|end|>`,
		`Shell({"command":"make"})`,
		`to=functions.exec_command {"cmd":"make"}`,
		"<Edit>\n<file_path>a.py</file_path>\n</Edit>",
		`⟦call⟧Edit {"file_path":"a.py"}⟦/call⟧`,
		"Next the tests.\n@@invoke Bash {\"command\":\"make\"}",
		"Action: query\nAction Input: SELECT 1",
		`<|python_tag|>crm.total(year=2025)<|eom_id|>`,
		"The list is there.\n```json\n{\"name\": \"add_item\", \"arguments\": {\"list\": 2}}\n```",
	} {
		if CallInText(leak) == "" {
			t.Errorf("missed %q", leak)
		}
	}
	for _, shown := range []string{
		"Qwen wraps a call in `<tool_call>{\"name\": \"a\", \"arguments\": {}}</tool_call>`",
		"The parser now accepts:\n```xml\n<tool_call>{\"name\": \"a\", \"arguments\": {}}</tool_call>\n```",
		"A call looks like this:\n<tool_call>{\"name\": \"a\", \"arguments\": {}}</tool_call>",
		"<tool_call>{\"name\": \"a\", \"arguments\": {}}</tool_call>\nThat is what the log held.",
		"The log held:\n> <tool_call>{\"name\": \"a\", \"arguments\": {}}</tool_call>",
		"It opens with <tool_call> and closes with </tool_call>",
		"Done.<|im_end|>",
		`<|final|>{"total": 4}<|end|>`,
		`The hook is now set ({"command":"make"})`,
		"<|channel|>final<|message|>It is 4.<|end|>",
		"<promise>COMPLETE</promise>",
		"<search_results><item>a</item></search_results>",
		"<div class=\"toolbar\"><button name=\"search\">Go</button></div>",
		`{"name": "Ada", "age": 36}`,
		`{"name": "ls", "description": "Lists files", "parameters": {"type": "object"}}`,
		"See [the tool call docs](https://example.com)",
		"Renamed the function (it was misspelt)",
	} {
		if name := CallInText(shown); name != "" {
			t.Errorf("took %q for a call of %s", shown, name)
		}
	}
}
