"""Small agents for the proxy's tests, which print their last reply.

agents.py KIND whole|stream REQUEST
"""

import json
import subprocess
import sys

KIND, STREAMS, REQUEST = sys.argv[1], sys.argv[2] == "stream", sys.argv[3]
SCHEMA = {"type": "object", "properties": {"command": {"type": "string"}}}


def bash(command: str) -> str:
    """Run a shell command."""
    run = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    return f"{run.stdout}{run.stderr}\nExit code: {run.returncode}"


def with_openai() -> str:
    import openai

    completions = openai.OpenAI(max_retries=0).chat.completions
    messages = [{"role": "user", "content": REQUEST}]
    tools = [{"type": "function", "function": {"name": "bash", "parameters": SCHEMA}}]
    while True:
        if STREAMS:
            with completions.stream(model="m", messages=messages, tools=tools) as stream:
                reply = stream.get_final_completion()
        else:
            reply = completions.create(model="m", messages=messages, tools=tools)
        assert reply.usage.prompt_tokens == 1000, reply.usage
        message = reply.choices[0].message
        if reply.choices[0].finish_reason != "tool_calls":
            return message.content
        messages.append(message)
        for call in message.tool_calls:
            output = bash(json.loads(call.function.arguments)["command"])
            messages.append({"role": "tool", "tool_call_id": call.id, "content": output})


def with_anthropic() -> str:
    import anthropic

    api = anthropic.Anthropic(max_retries=0).messages
    messages = [{"role": "user", "content": REQUEST}]
    ask = {"model": "m", "max_tokens": 100, "tools": [{"name": "bash", "input_schema": SCHEMA}]}
    while True:
        if STREAMS:
            with api.stream(messages=messages, **ask) as stream:
                reply = stream.get_final_message()
        else:
            reply = api.create(messages=messages, **ask)
        assert reply.usage.input_tokens == 1000, reply.usage
        if reply.stop_reason != "tool_use":
            return "".join(block.text for block in reply.content)
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": bash(call.input["command"])}
            for call in reply.content
            if call.type == "tool_use"
        ]
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": results})


def with_langchain() -> str:
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    agent = create_agent(ChatOpenAI(model="m", streaming=STREAMS, max_retries=0), [bash])
    return agent.invoke({"messages": [("user", REQUEST)]})["messages"][-1].text


print({"openai": with_openai, "anthropic": with_anthropic, "langchain": with_langchain}[KIND]())
