"""Runs each recipe on its real framework, with a scripted model and the doneyet on PATH."""

import inspect
import json
import pathlib
import unittest

import agents
import judge
import pydantic_ai
import with_langgraph
import with_openai_agents
import with_pydantic_ai
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage
from pydantic_ai.models.function import FunctionModel

TASK = "Fix the parser so that the tests pass."
CLAIM = "I fixed the parser. All tests pass."
EDIT = ("write_file", {"path": "parser.py", "content": "x = 1"})
TEST = ("run_tests", {})


class Recipes(unittest.TestCase):
    def setUp(self):
        # The first claim is made over a red run, and the second over a green one.
        self.script = [EDIT, TEST, CLAIM, EDIT, TEST, CLAIM]
        outputs = ["FAILED test_a.py::test_two\n1 failed, 1 passed in 0.02s", "2 passed in 0.02s"]

        def write_file(path: str, content: str) -> str:
            """Writes a file."""
            return "File written successfully"

        def run_tests() -> str:
            """Runs the tests."""
            return outputs.pop(0)

        self.tools = [write_file, run_tests]

    def turn(self):
        return f"call_{len(self.script)}", self.script.pop(0)

    def assert_sent_back_once(self, conversation):
        self.assertEqual(self.script, [])
        self.assertEqual(str(conversation).count("[doneyet]"), 1)

    def test_langgraph(self):
        def model(_state):
            call, step = self.turn()
            if step == CLAIM:
                return {"messages": [AIMessage(step)]}
            calls = [{"id": call, "name": step[0], "args": step[1]}]
            return {"messages": [AIMessage("", tool_calls=calls)]}

        graph = StateGraph(MessagesState)
        graph.add_node("model", model).add_node("tools", ToolNode(self.tools))
        graph.add_edge(START, "model").add_edge("tools", "model")
        graph.add_conditional_edges("model", tools_condition)
        self.assert_sent_back_once(with_langgraph.finish(graph.compile(), TASK))

    def test_openai_agents(self):
        turn = self.turn

        class Scripted(agents.Model):
            async def get_response(self, *args, **kwargs):
                call, step = turn()
                if step == CLAIM:
                    text = {"type": "output_text", "text": step, "annotations": []}
                    item = ResponseOutputMessage(
                        id=call,
                        type="message",
                        role="assistant",
                        status="completed",
                        content=[text],
                    )
                else:
                    item = ResponseFunctionToolCall(
                        type="function_call",
                        call_id=call,
                        name=step[0],
                        arguments=json.dumps(step[1]),
                    )
                return agents.ModelResponse(output=[item], usage=agents.Usage(), response_id=None)

            def stream_response(self, *args, **kwargs):
                raise NotImplementedError

        agents.set_tracing_disabled(True)
        tools = [agents.function_tool(tool) for tool in self.tools]
        agent = agents.Agent(name="coder", model=Scripted(), tools=tools)
        self.assert_sent_back_once(with_openai_agents.finish(agent, TASK))

    def test_pydantic_ai(self):
        def model(_messages, _info):
            call, step = self.turn()
            if step == CLAIM:
                return pydantic_ai.ModelResponse([pydantic_ai.TextPart(step)])
            return pydantic_ai.ModelResponse([pydantic_ai.ToolCallPart(*step, call)])

        agent = pydantic_ai.Agent(FunctionModel(model), tools=self.tools, instructions="Be brief.")
        self.assert_sent_back_once(with_pydantic_ai.finish(agent, TASK).all_messages())

    def test_the_docs_show_this_code(self):
        page = (pathlib.Path(__file__).parents[2] / "docs/frameworks.md").read_text()
        recipes = [with_langgraph, with_openai_agents, with_pydantic_ai]
        for function in [judge.next_step, *(recipe.finish for recipe in recipes)]:
            self.assertIn(inspect.getsource(function), page)
