// Written by `doneyet install`, which replaces any edit. `doneyet uninstall pi` removes it.
//
// A pi extension that asks doneyet whether the agent may stop. It needs pi 0.87 or later.
import { execFile } from "node:child_process";

const PROGRAM = "doneyet";
const TIMEOUT_MS = 4500000;

/** @typedef {{decision?: string, reason?: string, systemMessage?: string}} Answer */
/** @typedef {{outcome: string, continue: boolean, entries: object[]}} Settling */

/**
 * @typedef {object} Context
 * @property {string} cwd
 * @property {boolean} hasUI
 * @property {{notify(text: string, level: string): void}} ui
 * @property {{getSessionId(): string, getSessionFile(): string | undefined, getLeafId(): string | null}} sessionManager
 */

/**
 * Runs the hook. A failure allows the stop, with a note.
 * @param {object} payload
 * @returns {Promise<Answer>}
 */
function ask(payload) {
  return new Promise((resolve) => {
    const child = execFile(PROGRAM, ["hook"], { timeout: TIMEOUT_MS, windowsHide: true }, (error, stdout) => {
      try {
        if (error) throw error;
        resolve(JSON.parse(stdout || "{}") ?? {});
      } catch (cause) {
        resolve({ systemMessage: `doneyet could not run, so the agent may stop: ${cause}` });
      }
    });
    // The callback above reports a program that ends before it has read its input.
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify(payload));
  });
}

/**
 * @param {Settling} event
 * @param {Context} ctx
 * @returns {Promise<{continue: true, entries: object[]} | undefined>}
 */
async function beforeSettle(event, ctx) {
  // The event also follows an API error, and another extension may have gone first.
  if (process.env.DONEYET_NESTED === "1" || event.outcome !== "completed" || event.continue) return undefined;
  const answer = await ask({
    hook_event_name: "agent_before_settle",
    session_id: ctx.sessionManager.getSessionId(),
    transcript_path: ctx.sessionManager.getSessionFile(),
    leaf_id: ctx.sessionManager.getLeafId(),
    cwd: ctx.cwd,
    unattended: !ctx.hasUI,
  });
  if (answer.systemMessage) {
    if (ctx.hasUI) ctx.ui.notify(answer.systemMessage, "info");
    else process.stderr.write(`${answer.systemMessage}\n`);
  }
  if (answer.decision !== "block") return undefined;
  const nudge = { type: "custom_message", customType: "doneyet", content: answer.reason, display: true };
  return { continue: true, entries: [...event.entries, nudge] };
}

/**
 * @param {{on(event: "agent_before_settle", handler: typeof beforeSettle): void}} pi
 * @returns {void}
 */
export default function doneyet(pi) {
  pi.on("agent_before_settle", beforeSettle);
}
