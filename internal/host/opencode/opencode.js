// Written by `doneyet install`, which replaces any edit. `doneyet uninstall opencode` removes it.
//
// An OpenCode plugin that asks doneyet whether an idle session is finished, and prompts it if not.
import { execFile } from "node:child_process";

const PROGRAM = "doneyet";
const TIMEOUT_MS = 4500000;
const MAX_HISTORY_CHARS = 16_000_000;

/** @typedef {{decision?: string, reason?: string, systemMessage?: string}} Answer */
/** @typedef {{id: string, role: string, agent?: string, model?: object, finish?: string, error?: object, summary?: unknown}} Info */
/** @typedef {{info: Info, parts: object[]}} Message */
/** @typedef {{type: string, properties: {sessionID: string, id?: string}}} BusEvent */
/** @typedef {{path: {id: string}}} SessionRequest */

/**
 * @typedef {object} Client
 * @property {{
 *   get(request: SessionRequest): Promise<{data?: {parentID?: string}}>,
 *   messages(request: SessionRequest): Promise<{data?: Message[]}>,
 *   prompt(request: SessionRequest & {body: object}): Promise<unknown>,
 * }} session
 * @property {{showToast(request: {body: object}): Promise<unknown>}} tui
 * @property {(request: {path: object, body: object}) => Promise<unknown>} postSessionIdPermissionsPermissionId
 */

/**
 * @typedef {object} Shared
 * @property {Map<string, string>} lastJudged The latest message judged in each session.
 * @property {Set<Promise<void>>} running
 * @property {boolean} exiting
 */

// OpenCode may load the plugin twice, and gives every event to both copies.
/** @type {Shared} */
const shared = (/** @type {any} */ (globalThis)[Symbol.for("doneyet.opencode.v1")] ??= {
  lastJudged: new Map(),
  running: new Set(),
  exiting: false,
});

const headless = process.argv[2] === "run";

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
 * A session also goes idle after an error, an interrupt, a refused permission and a compaction.
 * @param {Info} last
 * @returns {boolean}
 */
function endsTurn(last) {
  return last.role === "assistant" && !!last.finish && last.finish !== "tool-calls" && !last.error && !last.summary;
}

/**
 * @param {Message[]} messages
 * @returns {Message[]} The latest ones that fit the hook's input.
 */
function latest(messages) {
  let room = MAX_HISTORY_CHARS;
  return messages.slice(messages.findLastIndex((message) => (room -= JSON.stringify(message).length) < 0) + 1);
}

/**
 * @param {Client} client
 * @param {string} message
 * @returns {Promise<void>}
 */
async function tell(client, message) {
  if (headless) process.stderr.write(`${message}\n`);
  else await client.tui.showToast({ body: { message, variant: "info", duration: 10_000 } }).catch(() => {});
}

/**
 * @param {Client} client
 * @param {string} cwd
 * @param {string} id
 * @returns {Promise<void>}
 */
async function judge(client, cwd, id) {
  const session = { path: { id } };
  if ((await client.session.get(session)).data?.parentID) return;
  const messages = (await client.session.messages(session)).data ?? [];
  const last = messages.at(-1)?.info;
  if (!last || !endsTurn(last) || shared.lastJudged.get(id) === last.id) return;
  shared.lastJudged.set(id, last.id);

  const { agent, model } = messages.findLast((message) => message.info.role === "user")?.info ?? last;
  const answer = await ask({
    hook_event_name: "session.idle",
    session_id: id,
    leaf_id: last.id,
    cwd,
    plan_mode: agent === "plan",
    unattended: headless,
    messages: latest(messages),
  });
  // The session has looked finished all this time, so the user may have written.
  if (answer.decision === "block" && (await client.session.messages(session)).data?.at(-1)?.info.id !== last.id) return;
  if (answer.systemMessage) await tell(client, answer.systemMessage);
  if (answer.decision !== "block") return;
  // A prompt with no agent would move the session to the one that edits files.
  const parts = [{ type: "text", text: answer.reason, metadata: { doneyet: true } }];
  await client.session.prompt({ ...session, body: { agent, model, parts } });
}

/**
 * @param {{client: Client, directory: string}} host
 * @returns {Promise<{event?(input: {event: BusEvent}): Promise<void>, dispose?(): Promise<void>}>}
 */
export async function Doneyet({ client, directory }) {
  if (process.env.DONEYET_NESTED === "1") return {};
  return {
    async event({ event: { type, properties } }) {
      if (type === "session.idle") {
        /** @type {Promise<void>} */
        const job = judge(client, directory, properties.sessionID)
          .catch((cause) => tell(client, `doneyet failed, so the agent may stop: ${cause}`))
          .finally(() => shared.running.delete(job));
        shared.running.add(job);
      } else if (type === "permission.asked" && shared.exiting) {
        // Nobody is left to answer, and the process would hang.
        const path = { id: properties.sessionID, permissionID: properties.id };
        await client.postSessionIdPermissionsPermissionId({ path, body: { response: "reject" } });
      }
    },
    // `opencode run` leaves at the first idle, but waits for this.
    async dispose() {
      if (!headless) return;
      shared.exiting = true;
      while (shared.running.size > 0) await Promise.all(shared.running);
    },
  };
}
