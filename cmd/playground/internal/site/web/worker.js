// Runs the engine. The first message is its compiled module; the rest are for it.

import "./wasm_exec.js";

/** @type {string[]} */
const inbox = [];
/** @type {((message: string) => void) | undefined} */
let engine;

addEventListener("message", (/** @type {MessageEvent<WebAssembly.Module | string>} */ { data }) => {
  if (typeof data !== "string") {
    run(data).catch(crash);
    return;
  }
  inbox.push(data);
  deliver();
});

/** @param {WebAssembly.Module} module */
async function run(module) {
  const go = new Go();
  await go.run(await WebAssembly.instantiate(module, go.importObject));
  crash("it ended unexpectedly");
}

/**
 * The engine calls this once, when it has started.
 * @param {(message: string) => void} listener
 */
function listen(listener) {
  engine = listener;
  queueMicrotask(deliver);
}
Object.assign(globalThis, { listen });

function deliver() {
  if (engine) inbox.splice(0).forEach(engine);
}

// An overflow of the browser's stack cannot be caught in Go, and arrives here.
addEventListener("error", (event) => {
  event.preventDefault();
  crash(event.message);
});

/** @param {unknown} reason */
function crash(reason) {
  postMessage(JSON.stringify({ crash: String(reason) }));
}
