"""Runs a LangGraph graph until doneyet lets it stop."""

import json
from typing import Any

from judge import next_step
from langchain_core.messages import BaseMessage, HumanMessage, messages_to_dict
from langgraph.pregel import Pregel


def finish(graph: Pregel[Any, Any, Any, Any], task: str) -> list[BaseMessage]:
    messages: list[BaseMessage] = []
    prompt: str | None = task
    while prompt:
        messages = graph.invoke({"messages": [*messages, HumanMessage(prompt)]})["messages"]
        prompt = next_step(json.dumps(messages_to_dict(messages), default=str))
    return messages
