// Joins the controls, the link and the engine. All that the page shows follows from `state`.

/** @import { Choice, State } from "./link.js" */
/** @import { Action, Reply } from "./protocol.js" */
import { download, find, make } from "./dom.js";
import { onEdit, setScript } from "./editor.js";
import { Engine } from "./engine.js";
import { onInput, showFields } from "./inputs.js";
import { decode, encode, newState } from "./link.js";
import { problemOf, showProblems } from "./problems.js";
import { markStale, showResults } from "./results.js";
import { hideStatus, showBusy, showProgress, showStatus } from "./status.js";
import { showTrace } from "./trace.js";

const welcome = `# Edit this, and the odds follow as you type.
show "3d6": 3d6
show "4d6, keep the best 3": 4d6kh3
`;

/** Milliseconds without a keystroke after which the typist is taken to have paused. */
const pause = 350;

const engine = new Engine(showProgress);
const notice = find("notice", HTMLElement);
const menu = find("examples", HTMLSelectElement);
const switches = /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(".switch input"));

let state = newState(welcome);
/** @type {number | null} the seed of the thousand rolls on show */
let tally = null;
/** @type {"due" | "shown" | "stopped"} where the odds of this state stand */
let odds = "due";
let problemTimer = 0;
let linkTimer = 0;

/**
 * Asks the engine, and shows any problems. The reply is null if there was an
 * error, or if other work has taken this one's place.
 * @param {Action} action
 * @param {number} [delay] before an error shows, so that half a word is not called wrong
 * @returns {Promise<Reply | null>}
 */
async function ask(action, delay = 0) {
  clearTimeout(problemTimer);
  showBusy(engine.loaded ? "Working…" : "Loading the engine…", stop);
  /** @type {Reply | null} */
  const reply = await engine
    .ask({ ...state, action, tally })
    .catch((/** @type {unknown} */ failure) => ({ problems: [problemOf(failure)] }));
  if (!reply) return null;
  if (reply.inputs) showFields(reply.inputs, state.inputs);
  const problems = reply.problems ?? [];
  if (problems[0]?.kind !== "error") {
    showProblems(problems);
    return reply;
  }
  odds = "due";
  hideStatus();
  markStale({ busy: false });
  problemTimer = setTimeout(() => showProblems(problems), delay);
  return null;
}

/** @param {number} [delay] */
async function refresh(delay) {
  odds = "due";
  markStale({ busy: true });
  // The check is quick, so the fields and notes do not wait for slow odds.
  const reply = (await ask("check", delay)) && (await ask("odds", delay));
  if (!reply?.odds) return;
  odds = "shown";
  showResults(reply.odds);
  find("charts", HTMLElement).hidden = reply.odds.results < 2 || tally !== null;
  rest();
}

/** Shows the status of a page with no work to do. */
function rest() {
  if (odds === "stopped") showStatus("Stopped.", "Run again", () => refresh());
  else if (tally !== null) showStatus("1,000 fresh rolls, beside the odds.", "Odds alone", () => setTally(null));
  else hideStatus();
}

function stop() {
  engine.stop();
  odds = "stopped";
  markStale({ busy: false });
  rest();
}

/** @param {number | null} seed */
function setTally(seed) {
  tally = seed;
  refresh();
}

/**
 * Runs an action that cuts in on the odds, and then returns to them.
 * @param {Action} action
 * @param {(text: string) => void} use
 */
async function aside(action, use) {
  const reply = await ask(action);
  if (!reply) return;
  use(reply.text ?? "");
  if (odds === "due") refresh();
  else rest();
}

const roll = () => aside("roll", (text) => showTrace(text || "There is nothing to roll."));

/**
 * @param {Partial<State>} change
 * @param {number} [delay]
 */
function update(change, delay) {
  state = { ...state, ...change };
  if ("script" in change || "inputs" in change || "dialect" in change) forgetRun();
  notice.hidden = true;
  clearTimeout(linkTimer);
  linkTimer = setTimeout(saveLink, pause);
  refresh(delay);
}

/** Drops what belonged to the last script and its inputs. */
function forgetRun() {
  tally = null;
  showTrace("");
  if (menu.value !== state.script) menu.value = "";
}

async function saveLink() {
  clearTimeout(linkTimer);
  const saved = state;
  const fragment = await encode(saved);
  if (saved === state) history.replaceState(null, "", fragment);
}

/** @param {State} next */
function load(next) {
  clearTimeout(linkTimer);
  state = next;
  forgetRun();
  notice.hidden = true;
  setScript(state.script);
  showFields([], {});
  for (const radio of switches) radio.checked = state[/** @type {Choice} */ (radio.name)] === radio.value;
  refresh();
}

/**
 * Opens a script as a new entry in the history, so that Back returns to the last one.
 * @param {string} script
 */
async function open(script) {
  await saveLink();
  const next = { ...state, script, inputs: {}, dialect: "standard" };
  history.pushState(null, "", await encode(next));
  load(next);
  scrollTo({ top: 0 });
}

async function followLink() {
  try {
    load(location.hash ? await decode(location.hash) : newState(welcome));
  } catch (failure) {
    load(newState(""));
    notice.textContent = problemOf(failure).message;
    notice.hidden = false;
  }
}

/** @param {HTMLButtonElement} button */
async function share(button) {
  try {
    await saveLink();
    await navigator.clipboard.writeText(location.href);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy link"), 1500);
  } catch {
    notice.textContent = "The link could not be copied for you. Copy it from the address bar.";
    notice.hidden = false;
  }
}

async function fillExamples() {
  /** @type {Record<string, string>} */
  const scripts = await (await fetch("examples.json")).json();
  menu.append(...Object.entries(scripts).map(([title, value]) => make("option", { value }, title)));
  menu.onchange = () => open(menu.value);
}

onEdit((script) => update({ script }, pause));
onInput((name, text) => update({ inputs: { ...state.inputs, [name]: text } }, pause));
for (const radio of switches) radio.onchange = () => update({ [radio.name]: radio.value });
for (const sample of document.querySelectorAll("#syntax button")) sample.addEventListener("click", () => open(sample.textContent));

const shareButton = find("share", HTMLButtonElement);
shareButton.onclick = () => share(shareButton);
find("roll", HTMLButtonElement).onclick = roll;
find("tally", HTMLButtonElement).onclick = () => setTally(Math.floor(Math.random() * 1e9));
find("csv", HTMLButtonElement).onclick = () => aside("csv", (text) => download("odds.csv", "text/csv", text));
find("svg", HTMLButtonElement).onclick = () => aside("svg", (text) => download("odds.svg", "image/svg+xml", text));
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    roll();
  }
});
addEventListener("hashchange", followLink);

followLink();
fillExamples();
