"""Asks the doneyet command whether an agent may stop."""

import json
import subprocess


def next_step(messages: str | bytes) -> str | None:
    """Returns the message that sends the agent back, or None if it may stop."""
    data = messages.encode() if isinstance(messages, str) else messages
    command = ["doneyet", "check", "-", "--json"]
    done = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=False)
    return f"[doneyet] {json.loads(done.stdout)['next_step']}" if done.returncode == 1 else None
