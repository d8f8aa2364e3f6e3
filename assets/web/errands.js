// Gives each errand to a worker, so that none waits for another and any can be stopped at once.

import { files } from "./files.js";

// A module's memory never shrinks, so a worker that has needed more than this is not kept.
const MAX_IDLE_BYTES = 192 << 20;
const PROGRESS_MILLISECONDS = 100;

export class Workers {
  /** @type {Worker | undefined} It has the last source open. */
  #idle;
  #module;
  #download;

  /** @param {WebAssembly.Module} module @param {(name: string, blob: Blob) => void} download */
  constructor(module, download) {
    this.#module = module;
    this.#download = download;
    this.#idle = this.#start();
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.postMessage({ module: this.#module });
    return worker;
  }

  /**
   * @param {string} kind @param {Uint8Array} errand
   * @param {(activity: string, fraction: number) => boolean} onProgress It returns true to end the errand.
   * @returns {Promise<Uint8Array>}
   */
  send(kind, errand, onProgress) {
    const worker = this.#idle ?? this.#start();
    this.#idle = undefined;
    return new Promise((resolve, reject) => {
      let progress = { activity: "", fraction: 0 };
      const timer = setInterval(() => {
        if (onProgress(progress.activity, progress.fraction)) end(false, () => reject(new Error("cancelled")));
      }, PROGRESS_MILLISECONDS);
      const end = (/** @type {boolean} */ isWorthKeeping, /** @type {() => void} */ settle) => {
        clearInterval(timer);
        worker.onmessage = worker.onerror = null;
        if (isWorthKeeping && !this.#idle) this.#idle = worker;
        else worker.terminate();
        settle();
      };
      worker.onerror = () => end(false, () => reject(new Error("the page could not start a worker. Reload it")));
      worker.onmessage = ({ data }) => {
        const isWorthKeeping = !data.hasCrashed && data.memoryBytes <= MAX_IDLE_BYTES;
        if (data.progress) progress = data.progress;
        else if (data.download) this.#download(data.download.name, data.download.blob);
        else if (data.reply) end(isWorthKeeping, () => resolve(data.reply));
        else end(isWorthKeeping, () => reject(new Error(data.error)));
      };
      worker.postMessage({ kind, errand, files }, [errand.buffer]);
    });
  }
}
