// Tests the OpenCode plugin and the pi extension against a stand-in for the doneyet program.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const BLOCK = { decision: "block", reason: "[doneyet] Go on.", systemMessage: "sent back" };

// Loads a script as install would write it. With no answer, the program is missing.
async function load(t, name, answer) {
  const dir = mkdtempSync(join(tmpdir(), "doneyet scripts "));
  t.after(() => rmSync(dir, { recursive: true }));
  const program = join(dir, "doneyet");
  const input = join(dir, "input");
  if (answer !== undefined) writeFileSync(program, `#!/bin/sh\ncat > '${input}'\necho '${answer && JSON.stringify(answer)}'\n`, { mode: 0o700 });
  const source = readFileSync(new URL(`../host/${name}/${name}.js`, import.meta.url), "utf8").replace('PROGRAM = "doneyet"', `PROGRAM = ${JSON.stringify(program)}`);
  writeFileSync(join(dir, "script.mjs"), source);
  return { script: await import(join(dir, "script.mjs")), payload: () => existsSync(input) && JSON.parse(readFileSync(input, "utf8")) };
}

async function settlePi(t, answer, event) {
  const { script, payload } = await load(t, "pi", answer);
  const notes = [];
  const sessionManager = { getSessionId: () => "s", getSessionFile: () => "/s.jsonl", getLeafId: () => "leaf" };
  let handler;
  script.default({ on: (_, h) => (handler = h) });
  const result = await handler(
    { outcome: "completed", continue: false, entries: ["theirs"], ...event },
    { cwd: "/p", hasUI: true, ui: { notify: (note) => notes.push(note) }, sessionManager },
  );
  return { result, notes, payload: payload() };
}

test("pi: a nudge is a record of its own, and the user is told", async (t) => {
  const { result, notes, payload } = await settlePi(t, BLOCK);
  assert.deepEqual(result, { continue: true, entries: ["theirs", { type: "custom_message", customType: "doneyet", content: BLOCK.reason, display: true }] });
  assert.deepEqual(notes, ["sent back"]);
  assert.equal(payload.transcript_path, "/s.jsonl");
  assert.equal(payload.unattended, false);
});

test("pi: silence, an API error and a missing program allow the stop", async (t) => {
  assert.equal((await settlePi(t, "")).result, undefined);
  assert.equal((await settlePi(t, BLOCK, { outcome: "error" })).payload, false);
  const missing = await settlePi(t, undefined);
  assert.equal(missing.result, undefined);
  assert.match(missing.notes[0], /could not run.*ENOENT/);
});

let sessions = 0;

// Delivers one idle event to two copies of the plugin, as OpenCode may.
async function idleOpenCode(t, answer, { last, parentID, typesMeanwhile } = {}) {
  const { script, payload } = await load(t, "opencode", answer);
  const messages = [
    { info: { id: "m1", role: "user", agent: "plan", model: { modelID: "x" } }, parts: [] },
    { info: { id: "m2", role: "assistant", finish: "stop", ...last }, parts: [] },
  ];
  const prompts = [];
  const notes = [];
  const client = {
    session: {
      get: async () => ({ data: { parentID } }),
      messages: async () => ({ data: typesMeanwhile && payload() ? [...messages, { info: { id: "m3", role: "user" } }] : messages }),
      prompt: async ({ body }) => prompts.push(body),
    },
    tui: { showToast: async ({ body }) => notes.push(body.message) },
  };
  const event = { type: "session.idle", properties: { sessionID: `ses_${sessions++}` } };
  for (const copy of [await script.Doneyet({ client, directory: "/p" }), await script.Doneyet({ client, directory: "/p" })]) {
    await copy.event({ event });
  }
  await Promise.all(globalThis[Symbol.for("doneyet.opencode.v1")].running);
  return { prompts, notes, payload: payload() };
}

test("OpenCode: one nudge, which keeps the agent and the model", async (t) => {
  const { prompts, notes, payload } = await idleOpenCode(t, BLOCK);
  assert.deepEqual(prompts, [{ agent: "plan", model: { modelID: "x" }, parts: [{ type: "text", text: BLOCK.reason, metadata: { doneyet: true } }] }]);
  assert.deepEqual(notes, ["sent back"]);
  assert.equal(payload.plan_mode, true);
  assert.equal(payload.messages.length, 2);
});

test("OpenCode: only the end of a main session's turn is judged", async (t) => {
  for (const session of [{ parentID: "p" }, { last: { error: {} } }, { last: { summary: true } }, { last: { finish: "tool-calls" } }, { last: { finish: undefined } }]) {
    assert.equal((await idleOpenCode(t, BLOCK, session)).payload, false, JSON.stringify(session));
  }
});

test("OpenCode: a user who has written meanwhile, and a missing program, mean no nudge", async (t) => {
  assert.deepEqual((await idleOpenCode(t, BLOCK, { typesMeanwhile: true })).prompts, []);
  const missing = await idleOpenCode(t, undefined);
  assert.deepEqual(missing.prompts, []);
  assert.match(missing.notes[0], /could not run/);
});
