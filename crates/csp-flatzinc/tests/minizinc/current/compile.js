// Compiles models for our library with the WebAssembly build of MiniZinc that its makers publish.
// Each line of input is a model, as a JSON string. Each line of output is its `{flatzinc, errors}`.
import { webcrypto } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { runInNewContext } from "node:vm";

/**
 * @typedef {object} Reply
 * @property {string} [stderr]
 * @property {string} [message] Why the compiler crashed.
 * @property {Record<string, string | null>} [outputFiles]
 */

const DISTRIBUTION = new URL("node_modules/minizinc/dist/", import.meta.url);
const SOLVER = new URL("../../../minizinc/", import.meta.url);
const FLAGS = "-c --solver csp.msc --warn-non-authoritative-names -O- model.mzn --fzn model.fzn";

/** The compiler never frees all of its memory. */
const MODELS_PER_WORKER = 50;

/** The build is a web worker, so this gives it the little of a browser that it needs. */
async function startWorker() {
  /** @type {(event: {data: object}) => void} */
  let deliver;
  /** @type {(reply: Reply) => void} */
  let answer;
  const scope = {
    ...{ console, performance, setTimeout, TextDecoder, TextEncoder, URL, WebAssembly },
    crypto: webcrypto,
    WorkerGlobalScope: class {},
    self: { location: { href: "file:///" } },
    location: { href: "file:///", pathname: "/" },
    fetch: async (/** @type {string} */ name) =>
      new Response(readFileSync(new URL(name, DISTRIBUTION)), {
        headers: { "content-type": "application/wasm" },
      }),
    addEventListener: (/** @type {string} */ _, /** @type {typeof deliver} */ listener) =>
      (deliver = listener),
    postMessage: (/** @type {Reply} */ reply) => answer(reply),
  };
  runInNewContext(readFileSync(new URL("minizinc-worker.js", DISTRIBUTION), "utf8"), scope);

  /** @type {(data: object) => Promise<Reply>} */
  const ask = (data) =>
    new Promise((resolve) => {
      answer = resolve;
      deliver({ data });
    });
  await ask({ wasmURL: "minizinc.wasm", dataURL: "minizinc.data" });
  return ask;
}

const names = ["csp.msc", ...readdirSync(new URL("csp", SOLVER)).map((name) => `csp/${name}`)];
const library = Object.fromEntries(
  names.map((name) => [name, readFileSync(new URL(name, SOLVER), "utf8")]),
);

let ask = await startWorker();
let compiled = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const files = { ...library, "model.mzn": JSON.parse(line) };
  const reply = await ask({ args: FLAGS.split(" "), files, outputFiles: ["model.fzn"] });
  const flatzinc = reply.outputFiles?.["model.fzn"] ?? "";
  console.log(JSON.stringify({ flatzinc, errors: reply.stderr ?? reply.message ?? "" }));
  compiled += 1;
  if (reply.message !== undefined || compiled % MODELS_PER_WORKER === 0) ask = await startWorker();
}
