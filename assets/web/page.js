// Starts the page: sees that the browser can draw, fetches the module and the demo, and opens the viewer.

import { showFailure, showProgress, showUnsupported } from "./cover.js";
import { keep } from "./files.js";
import { makeHost } from "./host.js";
import init, { openViewer, reportPanics } from "./racview.js";
import { totalBytes } from "./size.js";

let fetchedBytes = 0;

/** Gives a file's bytes as they come, and counts them on the loading screen. @param {string} name */
async function fetchCounted(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok || !response.body) throw new Error(`${name} could not be fetched (status ${response.status})`);
  const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);
  const counter = new TransformStream({
    transform(chunk, output) {
      fetchedBytes += chunk.length;
      showProgress(`Fetching ${megabytes(fetchedBytes)} of ${megabytes(totalBytes)} MB…`, fetchedBytes / totalBytes);
      output.enqueue(chunk);
    },
  });
  return response.body.pipeThrough(counter);
}

// The module is kept as gzip, since a static host need not compress it.
async function fetchModule() {
  const bytes = (await fetchCounted("racview.wasm.gz")).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "Content-Type": "application/wasm" } }));
}

async function fetchDemo() {
  keep("built-in/demo.iso.gz", await new Response(await fetchCounted("demo.iso.gz")).blob());
}

// The first device is the canvas's. An idle viewer draws no frame in which it could notice the loss.
function watchNextDevice() {
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (/** @type {GPUDeviceDescriptor} */ descriptor = {}) {
    GPUAdapter.prototype.requestDevice = request;
    const device = await request.call(this, descriptor);
    device.lost.then(() => showFailure("The graphics adapter was lost, as happens when its driver restarts."));
    return device;
  };
}

// When Chromium's tools pretend to be a phone, this measure of the canvas leaves out the pretended pixel ratio, and all
// would be drawn too large. Without the measure, winit goes by the ratio, as it does in Safari.
async function dropWrongPixelSizes() {
  /** @type {ResizeObserverEntry} */
  const entry = await new Promise((resolve) => {
    const observer = new ResizeObserver(([first]) => {
      observer.disconnect();
      resolve(first);
    });
    observer.observe(document.documentElement);
  });
  const pixels = entry.devicePixelContentBoxSize?.[0].inlineSize;
  if (Math.abs(pixels - entry.contentRect.width * devicePixelRatio) > 2) {
    Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  }
}

async function start() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) return showUnsupported();
  const [module] = await Promise.all([fetchModule(), fetchDemo(), dropWrongPixelSizes()]);
  Object.assign(globalThis, { host: makeHost(module, adapter.info) });
  await init({ module_or_path: module });
  reportPanics();
  watchNextDevice();
  await openViewer();
}

// Running out of memory is a trap, with no panic before it.
addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError) showFailure(`It crashed, perhaps for lack of memory: ${error.message}`);
});
addEventListener("unhandledrejection", ({ reason }) => {
  if (reason instanceof WebAssembly.RuntimeError) showFailure(`It crashed, perhaps for lack of memory: ${reason.message}`);
});
start().catch((error) => showFailure(error.message));
