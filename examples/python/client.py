"""Keeps an agent at work until doneyetd lets it stop. Needs only the standard library."""

import http.client
import json
import os
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]
ATTEMPTS = 3


def judge(messages: list[Message], session: str) -> dict[str, Any]:
    """Asks about one stop. If this raises, let the agent stop."""
    # Retries share one key, so that together they spend one nudge at most.
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
    if token := os.environ.get("DONEYETD_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    url = os.environ.get("DONEYETD_URL", "http://127.0.0.1:7433") + "/v1/judge"
    body = json.dumps({"session": session, "messages": messages}).encode()
    request = urllib.request.Request(url, body, headers)
    failure = ""
    for attempt in range(ATTEMPTS):
        time.sleep(attempt)
        try:
            with urllib.request.urlopen(request, timeout=70) as response:
                decision: dict[str, Any] = json.load(response)
                return decision
        except urllib.error.HTTPError as error:
            failure = f"{error.code} {error.read().decode(errors='replace')}"
            if error.code != 429 and error.code < 500:
                break
        except (OSError, http.client.HTTPException) as error:
            failure = str(error)
    raise RuntimeError(f"doneyetd: {failure}")


def run(task: str, step: Callable[[list[Message]], list[Message]]) -> dict[str, Any]:
    """Calls step, which returns the agent's new messages, until the agent may stop."""
    session = str(uuid.uuid4())
    messages: list[Message] = [{"role": "user", "content": task}]
    while True:
        messages += step(messages)
        decision = judge(messages, session)
        if decision["decision"] == "stop":
            return decision
        messages.append({"role": "user", "content": decision["nudge"]})


def lazy_agent(messages: list[Message]) -> list[Message]:
    """Stands in for your agent. It works only when it is sent back."""
    reply = "Sure. I'll write the haiku now."
    if len(messages) > 1:
        reply = "Rain on the tin roof,\nthe kettle hums its answer,\nevening settles in."
    print(f"> {messages[-1]['content']}\n{reply}")
    return [{"role": "assistant", "content": reply}]


if __name__ == "__main__":
    print("status:", run("Write a haiku about rain.", lazy_agent)["status"])
