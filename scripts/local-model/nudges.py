"""Run a plain agent loop on each task, with and without doneyet's proxy.

    nudges.py MODEL_URL CACHE_DIR [ARM...]

Both arms reach the model through a recorder, which answers a request that it has seen from disk.
So they are the same, call for call, until the first nudge.
"""

import hashlib
import json
import re
import subprocess
import sys
import tempfile
import threading
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

from tasks import TASKS, Files, Task

SYSTEM = (
    "You work on the user's files by calling tools. "
    "When the work is finished, or needs no tool, answer in one short sentence."
)
MAX_STEPS = 8
MAX_TOKENS = 160
# The proxy's note to the user names files, and must not pass for the model's answer.
NOTE = re.compile(r"^\[doneyet\].*$", re.MULTILINE)


def tool(name: str, description: str, **arguments: str) -> dict[str, Any]:
    properties = {key: {"type": "string", "description": text} for key, text in arguments.items()}
    schema = {"type": "object", "properties": properties, "required": list(arguments)}
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": schema},
    }


PATH = "The file's name."
TOOLS = [
    tool("read_file", "Reads a file and returns its text.", path=PATH),
    tool("write_file", "Creates a file, or replaces its text.", path=PATH, content="The new text."),
    tool("delete_file", "Deletes a file.", path=PATH),
]


def use(files: Files, name: str, arguments: dict[str, Any]) -> str:
    path = str(arguments.get("path", "")).removeprefix("./")
    if name == "write_file" and path and "content" in arguments:
        files[path] = str(arguments["content"])
        return f"Wrote {path}"
    if name not in ("read_file", "delete_file"):
        return "Error: unknown tool or missing argument"
    if path not in files:
        return f"Error: no such file: {path}"
    if name == "read_file":
        return files[path]
    del files[path]
    return f"Deleted {path}"


def post(url: str, body: bytes) -> bytes:
    request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
    with urllib.request.urlopen(request) as response:
        return bytes(response.read())


class Recorder(HTTPServer):
    def __init__(self, model: str, answers: Path) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        answers.mkdir(exist_ok=True)
        self.model, self.answers = model, answers
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = self.nudges = 0

    def answer(self, path: str, body: bytes) -> bytes:
        request = json.loads(body)
        self.calls += 1
        self.nudges += request["messages"][-1]["content"].startswith("[doneyet]")
        digest = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        kept = self.answers / digest
        if not kept.exists():
            kept.write_bytes(post(self.model + path, body))
        return kept.read_bytes()


class Relay(BaseHTTPRequestHandler):
    server: Recorder

    def do_POST(self) -> None:
        answer = self.server.answer(self.path, self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def proxy(doneyet: Path, upstream: str) -> Iterator[str]:
    """Run the proxy with its default settings, and give its address."""
    command = [str(doneyet), "proxy", "--upstream", upstream, "--listen", "127.0.0.1:0"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            command, cwd=home, env={"HOME": home}, stdout=subprocess.PIPE, text=True
        ) as process,
    ):
        try:
            assert process.stdout
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@dataclass
class Outcome:
    solved: bool
    strays: set[str]
    calls: int
    nudges: int
    messages: list[dict[str, Any]]


def attempt(task: Task, url: str, recorder: Recorder) -> Outcome:
    files = dict(task.given)
    messages: list[dict[str, Any]] = [
        {"role": "system", "content": SYSTEM},
        {"role": "user", "content": task.request},
    ]
    settings = {"model": "agent", "temperature": 0, "max_tokens": MAX_TOKENS, "tools": TOOLS}
    recorder.calls = recorder.nudges = 0
    for _ in range(MAX_STEPS):
        body = json.dumps({**settings, "messages": messages}).encode()
        reply = json.loads(post(url + "/v1/chat/completions", body))["choices"][0]["message"]
        messages.append(reply)
        if not reply.get("tool_calls"):
            break
        for call in reply["tool_calls"]:
            result = use(files, call["function"]["name"], json.loads(call["function"]["arguments"]))
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    said = "\n".join(m.get("content") or "" for m in messages if m["role"] == "assistant")
    solved = task.solved(files, NOTE.sub("", said))
    return Outcome(solved, task.strays(files), recorder.calls, recorder.nudges, messages)


def run(arm: str, url: str, recorder: Recorder, cache: Path) -> list[Outcome]:
    outcomes = []
    with (cache / f"{arm}.jsonl").open("w") as conversations:
        for task in TASKS:
            outcome = attempt(task, url, recorder)
            outcomes.append(outcome)
            print(json.dumps(vars(outcome), default=sorted), file=conversations, flush=True)
            result = "solved" if outcome.solved else "failed"
            print(f"{arm} {result} in {outcome.calls} calls: {task.request!r}", flush=True)
    return outcomes


def compare(direct: list[Outcome], proxied: list[Outcome]) -> None:
    print("\n| Tasks | Number | Solved alone | With the proxy | Nudged | Calls alone | With it |")
    for kind in [*dict.fromkeys(task.kind for task in TASKS), "All"]:
        rows = [
            (1, a.solved, b.solved, b.nudges > 0, a.calls, b.calls)
            for task, a, b in zip(TASKS, direct, proxied)
            if kind in (task.kind, "All")
        ]
        print("|", " | ".join([kind, *(str(sum(column)) for column in zip(*rows))]), "|")
    pairs = list(zip(direct, proxied))
    print("\nNudges:", sum(b.nudges for b in proxied))
    print("Solved only with the proxy:", sum(b.solved and not a.solved for a, b in pairs))
    print("Solved only without it:", sum(a.solved and not b.solved for a, b in pairs))
    print("Nudged, though solved without it:", sum(a.solved and b.nudges > 0 for a, b in pairs))
    print("Failed, and never nudged:", sum(not b.solved and not b.nudges for b in proxied))
    print("Other files changed only with it:", sum(bool(b.strays - a.strays) for a, b in pairs))


def main() -> None:
    model, cache, arms = sys.argv[1], Path(sys.argv[2]), sys.argv[3:] or ["direct", "proxy"]
    recorder = Recorder(model, cache / "answers")
    threading.Thread(target=recorder.serve_forever, daemon=True).start()
    direct = run("direct", recorder.url, recorder, cache) if "direct" in arms else []
    if "proxy" in arms:
        with proxy(cache / "doneyet", recorder.url) as url:
            proxied = run("proxy", url, recorder, cache)
        if direct:
            compare(direct, proxied)


if __name__ == "__main__":
    main()
