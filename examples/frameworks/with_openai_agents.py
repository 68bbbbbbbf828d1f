"""Runs an agent of the OpenAI Agents SDK until doneyet lets it stop."""

import json

from agents import Agent, Runner, TResponseInputItem
from judge import next_step


def finish(agent: Agent[None], task: str) -> list[TResponseInputItem]:
    items: list[TResponseInputItem] = []
    prompt: str | None = task
    while prompt:
        items = Runner.run_sync(
            agent, [*items, {"role": "user", "content": prompt}]
        ).to_input_list()
        prompt = next_step(json.dumps(items))
    return items
