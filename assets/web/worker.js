// Does one errand at a time, with the same module as the page. Unlike the page, it may wait for a file.

import { fileHost, files } from "./files.js";
import { initSync, performErrand, reportPanics } from "./racview.js";

/** @param {string} path @param {number} offset @param {number} length */
function read(path, offset, length) {
  try {
    const piece = files.get(path)?.blob.slice(offset, offset + length) ?? new Blob();
    // @ts-expect-error Only a worker has it.
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(piece));
  } catch {
    throw new Error("the browser cannot read it. It may be a folder, or have changed or moved. Open it again");
  }
}

Object.assign(globalThis, {
  host: {
    ...fileHost,
    read,
    download: (/** @type {string} */ name, /** @type {Uint8Array<ArrayBuffer>} */ bytes) =>
      postMessage({ download: { name, blob: new Blob([bytes]) } }),
    reportProgress: (/** @type {string} */ activity, /** @type {number} */ fraction) =>
      postMessage({ progress: { activity, fraction } }),
    fail: (/** @type {string} */ message) => postMessage({ error: message, hasCrashed: true }),
  },
});

/** @type {WebAssembly.Memory} */
let memory;

onmessage = ({ data }) => {
  if (data.module) {
    memory = initSync({ module: data.module }).memory;
    return reportPanics();
  }
  for (const [path, given] of data.files) files.set(path, given);
  try {
    const reply = performErrand(data.kind, data.errand);
    postMessage({ reply, memoryBytes: memory.buffer.byteLength }, { transfer: [reply.buffer] });
  } catch (error) {
    // Running out of memory or stack is a trap, with no panic before it.
    const hasCrashed = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    const message = hasCrashed ? "that needs more memory than a page has. Use the desktop program" : /** @type {Error} */ (error).message;
    postMessage({ error: message, hasCrashed, memoryBytes: memory.buffer.byteLength });
  }
};
