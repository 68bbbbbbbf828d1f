// Keeps an agent at work until doneyetd lets it stop. Needs only Node.js 20.
import { randomUUID } from "node:crypto";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {{role: string, content: string}} Message */
/** @typedef {{decision: "stop" | "continue", status: string, reason: string, nudge: string}} Decision */

const attempts = 3;

/**
 * Asks about one stop. If this throws, let the agent stop.
 * @param {Message[]} messages
 * @param {string} session
 * @returns {Promise<Decision>}
 */
async function judge(messages, session) {
  // Retries share one key, so that together they spend one nudge at most.
  const headers = new Headers({ "Content-Type": "application/json", "Idempotency-Key": randomUUID() });
  if (process.env.DONEYETD_TOKEN) headers.set("Authorization", `Bearer ${process.env.DONEYETD_TOKEN}`);
  const url = `${process.env.DONEYETD_URL ?? "http://127.0.0.1:7433"}/v1/judge`;
  const body = JSON.stringify({ session, messages });
  let failure = "";
  for (let attempt = 0; attempt < attempts; attempt++) {
    await sleep(attempt * 1000);
    try {
      const response = await fetch(url, { method: "POST", headers, body, signal: AbortSignal.timeout(70_000) });
      if (response.ok) return /** @type {Decision} */ (await response.json());
      failure = `${response.status} ${await response.text()}`;
      if (response.status !== 429 && response.status < 500) break;
    } catch (error) {
      failure = String(error);
    }
  }
  throw new Error(`doneyetd: ${failure}`);
}

/**
 * Calls step, which returns the agent's new messages, until the agent may stop.
 * @param {string} task
 * @param {(messages: Message[]) => Promise<Message[]>} step
 */
async function run(task, step) {
  const session = randomUUID();
  const messages = [{ role: "user", content: task }];
  for (;;) {
    messages.push(...(await step(messages)));
    const decision = await judge(messages, session);
    if (decision.decision === "stop") return decision;
    messages.push({ role: "user", content: decision.nudge });
  }
}

/**
 * Stands in for your agent. It works only when it is sent back.
 * @param {Message[]} messages
 */
async function lazyAgent(messages) {
  let reply = "Sure. I'll write the haiku now.";
  if (messages.length > 1) reply = "Rain on the tin roof,\nthe kettle hums its answer,\nevening settles in.";
  console.log(`> ${messages.at(-1)?.content}\n${reply}`);
  return [{ role: "assistant", content: reply }];
}

console.log("status:", (await run("Write a haiku about rain.", lazyAgent)).status);
