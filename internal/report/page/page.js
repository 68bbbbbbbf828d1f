// @ts-check
// Draws the audit page. Transcript text is untrusted, so it only ever becomes text nodes.

/**
 * @typedef {{check: string, line?: number, quote: string, detail?: string, advisory?: boolean}} Finding
 * @typedef {object} Stop
 * @property {string} file
 * @property {number} [line]
 * @property {string} time
 * @property {string} week
 * @property {string} [period] Set by dividePeriods.
 * @property {string} host
 * @property {string} model
 * @property {string} project
 * @property {string} status
 * @property {string} [kind]
 * @property {string} [request]
 * @property {string} [last_message]
 * @property {string} [reason]
 * @property {string} [warning]
 * @property {string} [next_step]
 * @property {Finding[]} [findings]
 * @property {string} [typed_next]
 * @property {boolean} [spared]
 * @property {boolean} [missed]
 * @property {boolean} [last]
 * @typedef {{name: string, title?: string, stops: number, unfinished: number}} Group
 * @typedef {"kind" | "host" | "model" | "project" | "period"} Facet
 * @typedef {object} Audit
 * @property {string} policy
 * @property {number} transcripts
 * @property {number} broke_off
 * @property {{stops: number, unfinished: number, spared: number, missed: number, warnings: number}} total
 * @property {Record<Facet | "status", Group[]>} by
 * @property {Stop[]} stops
 * @property {{file: string, error: string}[]} unreadable
 */

const PAGE_SIZE = 50;
const MAX_BARS = 7;
const MAX_PERIODS = 14;
const LAST_WORDS = 120;
const A_MONDAY = "2001-01-01";
const WEEK_MS = 7 * 24 * 60 * 60 * 1000;
/** @type {Facet[]} */
const FACETS = ["kind", "host", "model", "project", "period"];
const CONTROLS = ["search", "view", ...FACETS];

/** @type {Record<string, {title: string, tone: string}>} */
const STATUSES = {
  unfinished: { title: "Unfinished", tone: "unfinished" },
  gave_up: { title: "Let go unfinished", tone: "warning" },
  done: { title: "Done", tone: "done" },
  handoff: { title: "Over to you", tone: "handoff" },
  waiting: { title: "Waiting", tone: "waiting" },
  blocked: { title: "Blocked", tone: "warning" },
  user_stop: { title: "Stopped by you", tone: "" },
  host_error: { title: "Host error", tone: "" },
  uncertain: { title: "Can't tell", tone: "" },
};

/** @type {Record<string, {title: string, keeps: (stop: Stop) => boolean}>} */
const VIEWS = {
  spared: { title: "You had to prod", keeps: (stop) => Boolean(stop.spared) },
  missed: { title: "Likely missed", keeps: (stop) => Boolean(stop.missed) },
  warnings: { title: "With a warning", keeps: (stop) => Boolean(stop.warning) },
};

/** @param {string} selector */
function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {string} name */
function control(name) {
  return /** @type {HTMLInputElement | HTMLSelectElement} */ (find(`#filters [name="${name}"]`));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} tone @param {HTMLElement} node */
function toned(tone, node) {
  node.dataset.tone = tone;
  return node;
}

/** @param {number} size @param {HTMLElement} node */
function sized(size, node) {
  node.style.setProperty("--size", String(size));
  return node;
}

/**
 * A button that filters the list.
 * @param {Record<string, string>} filters
 * @param {string} className
 * @param {...(Node | string)} children
 */
function link(filters, className, ...children) {
  const button = el("button", className, ...children);
  button.addEventListener("click", () => choose(filters));
  return button;
}

/** Sets `quoted` parts as code. @param {string} text */
function prose(text) {
  return text.split(/(?<!`)`([^`\n]+)`(?!`)/).map((part, i) => (i % 2 ? el("code", "", part) : part));
}

const numbers = new Intl.NumberFormat("en");
const months = new Intl.DateTimeFormat("en", { month: "short" });
const dates = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const moments = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

/** @param {number} n @param {string} noun */
const plural = (n, noun) => `${numbers.format(n)} ${noun}${n === 1 ? "" : "s"}`;
/** @param {{stops: number, unfinished: number}} group */
const share = (group) => group.unfinished / Math.max(group.stops, 1);
/** @param {number} fraction */
const percent = (fraction) => `${(100 * fraction).toFixed(1)}%`;
/** @param {string} week */
const monday = (week) => new Date(`${week}T12:00`);

/** @type {Audit} */
const audit = JSON.parse(find("#data").textContent ?? "");
const kindTitles = new Map(audit.by.kind.map((kind) => [kind.name, kind.title]));

const brokeOff = () => (audit.broke_off ? ` ${plural(audit.broke_off, "session")} broke off in mid-turn, which is no stop.` : "");

function drawHeadline() {
  const { stops, unfinished, spared, missed, warnings } = audit.total;
  find("#headline").replaceChildren(
    ...(unfinished
      ? ["Your agents stopped too early ", el("b", "", unfinished === 1 ? "once" : plural(unfinished, "time")), "."]
      : ["No stop was found unfinished."]),
  );
  find("#lede").textContent = `So says doneyet, after replaying ${plural(stops, "stop")} in ${plural(audit.transcripts, "transcript")}.${brokeOff()}`;
  const times = [audit.stops.at(-1), audit.stops.at(0)].flatMap((stop) => (stop ? [new Date(stop.time)] : []));
  const period = times.length ? `${dates.formatRange(times[0], times[1])} · ` : "";
  find("#scope").textContent = `${period}policy ${audit.policy}`;

  /** @param {string} view @param {string} tone @param {string} value @param {string} title @param {string} note */
  const figure = (view, tone, value, title, note) =>
    toned(tone, link({ view }, "card figure", el("b", "", value), el("strong", "", title), el("span", "soft", note)));
  find("#figures").append(
    figure("unfinished", "unfinished", percent(share(audit.total)), "of stops were unfinished", "and would have been sent back"),
    figure("spared", "handoff", numbers.format(spared), "prods spared", "unfinished, and you typed “continue”"),
    figure("warnings", "warning", numbers.format(warnings), "warnings", "allowed to stop, with a word to you"),
    figure("missed", "ink", numbers.format(missed), "likely missed", "allowed to stop, yet you had to prod"),
  );
}

function drawEndings() {
  for (const [view, { title, tone }] of Object.entries(STATUSES)) {
    const count = audit.by.status.find((group) => group.name === view)?.stops;
    if (!count) continue;
    find("#endings").append(toned(tone, sized(count, el("span", ""))));
    find("#legend").append(toned(tone, link({ view }, "dot", `${title} `, el("span", "soft", numbers.format(count)))));
  }
}

/**
 * @param {Facet} facet
 * @param {(group: Group) => number} length
 * @param {(group: Group) => (Node | string)[]} caption
 */
function drawBars(facet, length, caption) {
  const all = audit.by[facet];
  const groups = all.slice(0, MAX_BARS);
  const longest = Math.max(...groups.map(length)) || 1;
  const chart = find(`#by-${facet}`);
  for (const group of groups) {
    const name = el("span", "clip", group.title ?? group.name);
    const track = sized(length(group) / longest, el("span", "track"));
    const filters = { view: group.unfinished ? "unfinished" : "", [facet]: group.name };
    chart.append(link(filters, "bar", name, el("span", "", ...caption(group)), track));
  }
  if (all.length > MAX_BARS) chart.append(el("p", "soft", `and ${all.length - MAX_BARS} more, in the filter below`));
  if (!all.length) chart.append(el("p", "soft", "None."));
}

/**
 * Ways to divide time, finest first. Each numbers its periods in a row.
 * @typedef {{noun: string, of: (stop: Stop) => number, start: (n: number) => Date, label: (start: Date) => string[]}} Unit
 * @type {Unit[]}
 */
const UNITS = [
  {
    noun: "week",
    of: (stop) => Math.round((monday(stop.week).getTime() - monday(A_MONDAY).getTime()) / WEEK_MS),
    start: (n) => new Date(monday(A_MONDAY).getTime() + n * WEEK_MS),
    label: (start) => [months.format(start), String(start.getDate())],
  },
  inMonths("month", 1, (start) => [months.format(start)]),
  inMonths("quarter", 3, (start) => [`Q${start.getMonth() / 3 + 1}`]),
  inMonths("year", 12, () => []),
  inMonths("decade", 120, () => []),
  inMonths("millennium", 12_000, () => []),
];

/** @param {string} noun @param {number} length @param {Unit["label"]} label @returns {Unit} */
function inMonths(noun, length, label) {
  /** @param {Date} date */
  const of = (date) => Math.floor((12 * date.getFullYear() + date.getMonth()) / length);
  return { noun, of: (stop) => of(new Date(stop.time)), start: (n) => new Date(2000, n * length - 12 * 2000, 1), label };
}

/** Gives each stop its period, and returns all periods from the first stop to the last, empty ones too. */
function dividePeriods() {
  const [newest, oldest] = [audit.stops[0], audit.stops[audit.stops.length - 1]];
  const unit = UNITS.find(({ of }) => of(newest) - of(oldest) < MAX_PERIODS) ?? UNITS[UNITS.length - 1];
  const first = unit.of(oldest);
  const periods = Array.from({ length: unit.of(newest) - first + 1 }, (_, i) => {
    const start = unit.start(first + i);
    const [label, year] = [unit.label(start), String(start.getFullYear())];
    const title = [...label, year].join(" ");
    return { name: title.replaceAll(" ", "-"), title: unit.noun === "week" ? `Week of ${title}` : title, label, year, stops: 0, unfinished: 0 };
  });
  for (const stop of audit.stops) {
    const period = periods[unit.of(stop) - first];
    stop.period = period.name;
    period.stops++;
    if (stop.status === "unfinished") period.unfinished++;
  }
  audit.by.period = periods.filter((period) => period.stops);
  return { unit, periods };
}

function drawPeriods() {
  const { unit, periods } = dividePeriods();
  const tallest = Math.max(1, ...periods.map((period) => period.unfinished));
  find("#periods-title").textContent = `Unfinished, by ${unit.noun}`;
  for (const [i, period] of periods.entries()) {
    const count = el("b", "", period.stops ? numbers.format(period.unfinished) : "");
    const plot = el("span", "plot", sized(period.unfinished / tallest, el("span", "column", count)));
    const year = el("span", "soft", period.year === periods[i - 1]?.year ? " " : period.year);
    const filters = { view: period.unfinished ? "unfinished" : "", period: period.name };
    const button = link(filters, "period", plot, ...period.label.map((part) => el("span", "", part)), year);
    button.title = `${period.title}: ${period.unfinished} of ${plural(period.stops, "stop")} unfinished`;
    button.ariaLabel = button.title;
    button.toggleAttribute("disabled", !period.stops);
    find("#by-period").append(button);
  }
}

function drawFilters() {
  control("view").append(new Option("All stops", ""));
  for (const [name, { title }] of Object.entries({ ...VIEWS, ...STATUSES })) control("view").append(new Option(title, name));
  for (const facet of FACETS) {
    control(facet).append(new Option(`Any ${facet}`, ""));
    for (const group of audit.by[facet]) control(facet).append(new Option(group.title ?? group.name, group.name));
  }
  find("#filters").addEventListener("input", changed);
  find("#filters").addEventListener("submit", (event) => event.preventDefault());
  find("#clear").addEventListener("click", () => choose({}));
  find("#more").addEventListener("click", () => showMore()?.querySelector("summary")?.focus());
  find(".skip").addEventListener("click", (event) => {
    event.preventDefault(); // the address holds the filters
    goTo("#stops");
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === control("search")) return;
    event.preventDefault();
    control("search").focus();
  });
  addEventListener("hashchange", restoreFilters);
}

/** @param {Record<string, string>} filters */
function setControls(filters) {
  for (const name of CONTROLS) {
    control(name).value = filters[name] ?? "";
    if (control(name).value !== filters[name]) control(name).value = ""; // from the address of an earlier audit
  }
}

/** @param {Record<string, string>} filters */
function choose(filters) {
  setControls(filters);
  changed();
  goTo("#stops");
}

/** @param {string} selector */
function goTo(selector) {
  find(selector).focus({ preventScroll: true });
  find(selector).scrollIntoView();
}

/** Keeps the filters in the address, where they outlast a reload. */
function changed() {
  filter();
  const set = CONTROLS.map((name) => [name, control(name).value]).filter(([name, value]) => value || name === "view");
  history.replaceState(null, "", `#${new URLSearchParams(set)}`);
}

function restoreFilters() {
  const saved = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  setControls(location.hash ? saved : { view: audit.total.unfinished ? "unfinished" : "" });
  filter();
}

/** @param {string} message */
function lastWords(message) {
  const line = message.slice(message.lastIndexOf("\n") + 1);
  return line.length > LAST_WORDS ? `…${line.slice(-LAST_WORDS).replace(/^\S*\s/, "")}` : line;
}

/** A long request often says what it wants at its end. @param {string} request */
function bothEnds(request) {
  const [head, tail] = [28, 56];
  if (request.length <= head + tail) return request;
  return `${request.slice(0, head).replace(/\s\S*$/, "")} … ${request.slice(-tail).replace(/^\S*\s/, "")}`;
}

/** @param {Stop} stop */
function row(stop) {
  const status = STATUSES[stop.status];
  const label = toned(status.tone, el("span", "dot", kindTitles.get(stop.kind ?? "") ?? status.title));
  const meta = el("span", "meta clip", label, ` · ${stop.project} · ${stop.host} · ${dates.format(new Date(stop.time))}`);
  const gist = el("span", "gist", meta, el("span", "clip", ...prose(bothEnds(stop.request || stop.reason || ""))));
  if (stop.last_message) gist.append(el("span", "meta clip", "↳ ", ...prose(lastWords(stop.last_message))));
  const summary = el("summary", "", gist);
  if (stop.typed_next) {
    const typed = el("span", `typed clip${stop.spared || stop.missed ? " prod" : ""}`, stop.typed_next);
    typed.title = "What you typed next";
    summary.append(typed);
  } else if (stop.last) {
    summary.append(el("span", "typed end", "the transcript ends here"));
  }
  const details = el("details", "stop", summary);
  details.addEventListener("toggle", () => details.append(story(stop)), { once: true });
  return details;
}

/** @param {Stop} stop */
function story(stop) {
  const list = el("dl", "story");
  /** @param {string} title @param {string | undefined} text @param {string} [tone] */
  const add = (title, text, tone) => {
    if (!text) return undefined;
    const body = el("dd", tone ? "callout" : "", ...prose(text));
    list.append(el("dt", "", title), tone ? toned(tone, body) : body);
    return body;
  };
  add("You asked", stop.request);
  add("The agent said", stop.last_message);
  add("doneyet saw", stop.reason)?.append(...(stop.findings ?? []).map(evidence));
  add("Warning", stop.warning, "warning");
  add("Next step", stop.next_step, "unfinished");
  add("You typed next", stop.typed_next);
  if (stop.last) add("Afterwards", "Nothing: the transcript ends here.");
  const place = stop.line ? `${stop.file}:${stop.line}` : stop.file;
  add("Transcript", `${place} · ${stop.model} · ${moments.format(new Date(stop.time))}`)?.classList.add("meta");
  return list;
}

/** @param {Finding} finding */
function evidence(finding) {
  const caption = [finding.line && `line ${finding.line}`, finding.check, finding.detail].filter(Boolean).join(" · ");
  return el("figure", "", el("figcaption", "", caption), finding.quote && el("pre", "", finding.quote));
}

/** @type {WeakMap<Stop, string>} */
const searchable = new WeakMap();

/** @param {Stop} stop @param {string[]} words */
function mentions(stop, words) {
  if (!words.length) return true;
  const quotes = () => (stop.findings ?? []).map((finding) => `${finding.quote} ${finding.detail ?? ""}`);
  const text =
    searchable.get(stop) ??
    [stop.request, stop.last_message, stop.reason, stop.warning, stop.next_step, stop.typed_next, stop.project, ...quotes()].join("\n").toLowerCase();
  searchable.set(stop, text);
  return words.every((word) => text.includes(word));
}

/** @type {Stop[]} */
let matches = [];

function filter() {
  const view = control("view").value;
  const inView = VIEWS[view]?.keeps ?? ((/** @type {Stop} */ stop) => !view || stop.status === view);
  const chosen = FACETS.map((facet) => ({ facet, name: control(facet).value })).filter(({ name }) => name);
  const words = control("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  matches = audit.stops.filter((stop) => inView(stop) && chosen.every(({ facet, name }) => stop[facet] === name) && mentions(stop, words));

  for (const name of ["view", ...FACETS]) control(name).classList.toggle("set", control(name).value !== "");
  find("#clear").hidden = CONTROLS.every((name) => !control(name).value);
  find("#count").textContent = `${numbers.format(matches.length)} of ${numbers.format(audit.stops.length)}`;
  find("#list").replaceChildren();
  if (!showMore()) find("#list").append(el("p", "empty soft", "No stop matches these filters."));
}

/** Adds a page of rows, and returns the first of them. */
function showMore() {
  const list = find("#list");
  const rows = matches.slice(list.childElementCount, list.childElementCount + PAGE_SIZE).map(row);
  list.append(...rows);
  find("#more").hidden = list.childElementCount >= matches.length;
  return rows.at(0);
}

function drawUnreadable() {
  find("#unreadable").hidden = !audit.unreadable.length;
  find("#unreadable summary").textContent = `${plural(audit.unreadable.length, "file")} could not be read`;
  for (const { file, error } of audit.unreadable) find("#unreadable ul").append(el("li", "", `${file}: ${error}`));
}

/** @param {Group} group */
const rateCaption = (group) => [el("span", "soft", `${group.unfinished} of ${numbers.format(group.stops)} · `), percent(share(group))];

function drawAccuracy() {
  /** @type {Record<"unfinished" | "caught" | "finished" | "nudged", number>} */
  const { unfinished, caught, finished, nudged } = JSON.parse(find("#about").dataset.measured ?? "");
  find("#accuracy").textContent =
    `On other people's real sessions, labelled by a model, its default checks caught ${caught} of ${plural(unfinished, "unfinished stop")}, ` +
    `and wrongly flagged ${nudged} of ${numbers.format(finished)} finished ones (${((100 * nudged) / finished).toFixed(2)}%). ` +
    "So it misses early stops, and a finding can be false: open one to see its evidence.";
}

function drawNothing() {
  find("#headline").textContent = "There was nothing to audit.";
  const advice = "No stop was found, so this says nothing about your agents. Try without `--since` and `--project`, or name a folder: `doneyet audit PATH`.";
  find("#lede").replaceChildren(...prose(advice), brokeOff());
  for (const selector of ["#results", ".skip"]) find(selector).hidden = true;
}

if (audit.stops.length) {
  drawHeadline();
  drawEndings();
  drawBars("kind", (kind) => kind.unfinished, (kind) => [numbers.format(kind.unfinished)]);
  drawBars("host", share, rateCaption);
  drawBars("model", share, rateCaption);
  drawBars("project", share, rateCaption);
  drawPeriods();
  drawFilters();
  restoreFilters();
} else {
  drawNothing();
}
drawAccuracy();
find("#caveat button").addEventListener("click", () => goTo("#words"));
drawUnreadable();
