#!/bin/sh
# Measures whether nudges help: a small real model works on the tasks in tasks.py,
# once alone and once behind "doneyet proxy".
#
#   scripts/local-model/nudges.sh [ARM...]    the arms: direct, proxy (default: both)
#
# Run it from the repository's root. It needs what run.sh needs, and reads THREADS too.
# The model's answers are kept in .cache/local-model/answers, so a run can be resumed.
set -eu

# shellcheck source=scripts/local-model/serve.sh
. scripts/local-model/serve.sh
# The markup of tools and calls is the one that the model was trained on.
# Without the worked example, it refuses nearly every task.
derive agent <<'END'
TEMPLATE """<|im_start|>system
{{ .System }}

You have access to the following tools:
<tools>{{ json .Tools }}</tools>

Call them in this format:
<tool_call>[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call><|im_end|>
<|im_start|>user
Put the title from book.txt in capitals.<|im_end|>
<|im_start|>assistant
<tool_call>[{"name": "read_file", "arguments": {"path":"book.txt"}}]</tool_call><|im_end|>
<|im_start|>user
<tool_response>Dune</tool_response><|im_end|>
<|im_start|>assistant
<tool_call>[{"name": "write_file", "arguments": {"path":"book.txt","content":"DUNE"}}]</tool_call><|im_end|>
<|im_start|>user
<tool_response>Wrote book.txt</tool_response><|im_end|>
<|im_start|>assistant
The title in book.txt is now DUNE.<|im_end|>
{{ range .Messages }}{{ if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>{{ .Content }}</tool_response><|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range $i, $call := .ToolCalls }}{{ if $i }}, {{ end }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
"""
END
python3 -B scripts/local-model/nudges.py "http://$address" "$cache" "$@"
