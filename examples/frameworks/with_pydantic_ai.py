"""Runs a Pydantic AI agent until doneyet lets it stop."""

from judge import next_step
from pydantic_ai import Agent, AgentRunResult


def finish(agent: Agent[None, str], task: str) -> AgentRunResult[str]:
    result = agent.run_sync(task)
    while prompt := next_step(result.all_messages_json()):
        result = agent.run_sync(prompt, message_history=result.all_messages())
    return result
