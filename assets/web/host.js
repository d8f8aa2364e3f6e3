// What the viewer asks of the page. src/platform/browser/host.rs lists it, and says what each function is for.

import { element, showFailure, showProgress, showViewer } from "./cover.js";
import { Workers } from "./errands.js";
import { fileHost, readInPage, takeIn } from "./files.js";

// Safari refuses a page that changes its address more often.
const ADDRESS_MILLISECONDS = 350;
// A browser gives no sign that it has taken a download.
const DOWNLOAD_MILLISECONDS = 60_000;
// The browser would scroll, search the page or leave the canvas on these.
const OUR_KEYS = ["Tab", " ", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End", "Backspace", "/", "'"];

const canvas = element("view");
/** @type {{droppedPath?: string, link?: string}} */
const news = { link: location.hash.slice(1) || undefined };
let wake = () => {};

/** @param {keyof typeof news} key */
function takeNews(key) {
  const value = news[key];
  news[key] = undefined;
  return value;
}

/** @param {string} name @param {Blob} blob */
function download(name, blob) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
}

/** @param {boolean} isSource @returns {Promise<string | undefined>} */
function chooseFiles(isSource) {
  const input = /** @type {HTMLInputElement} */ (element("files"));
  return new Promise((resolve) => {
    input.value = "";
    input.onchange = () => resolve(input.files?.length ? takeIn([...input.files], isSource) : undefined);
    input.oncancel = () => resolve(undefined);
    try {
      input.showPicker();
    } catch {
      // The click that asked for it was too long ago. The next one works.
      resolve(undefined);
    }
  });
}

/** @type {string | undefined} */
let waitingLink;
let isAddressResting = false;

/** @param {string} link */
function showLink(link) {
  waitingLink = link;
  if (isAddressResting) return;
  // A link that the user has just pasted is not written over before the viewer has taken it.
  if (!news.link) history.replaceState(null, "", `#${link}`);
  waitingLink = undefined;
  isAddressResting = true;
  setTimeout(() => {
    isAddressResting = false;
    if (waitingLink) showLink(waitingLink);
  }, ADDRESS_MILLISECONDS);
}

/** @param {string} title @param {string} summary @param {string} notices @param {boolean} isBusy */
function showState(title, summary, notices, isBusy) {
  if (document.title !== title) document.title = title;
  if (element("notices").textContent !== notices) element("notices").textContent = notices;
  if (canvas.ariaLabel !== summary) canvas.ariaLabel = summary;
  if (canvas.ariaBusy !== String(isBusy)) canvas.ariaBusy = String(isBusy);
  if (!isBusy) showViewer();
}

/** A timer would do, but a browser slows timers down, in a hidden tab to one a second. @returns {Promise<void>} */
function pause() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

const bell = new EventTarget();

/** @param {number} milliseconds @returns {Promise<void>} */
function waitForRing(milliseconds) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      bell.removeEventListener("ring", end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    bell.addEventListener("ring", end);
  });
}

function listen() {
  addEventListener("hashchange", () => {
    news.link = location.hash.slice(1) || undefined;
    waitingLink = undefined;
    wake();
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    element("drop").hidden = !event.dataTransfer?.types.includes("Files");
  });
  addEventListener("dragleave", () => (element("drop").hidden = true));
  addEventListener("drop", async (event) => {
    event.preventDefault();
    element("drop").hidden = true;
    if (!event.dataTransfer?.files.length) return;
    news.droppedPath = await takeIn([...event.dataTransfer.files], true);
    canvas.focus();
    wake();
  });
  // bevy_egui hears a paste, and a phone's keyboard through a hidden field, without waking a viewer that sleeps.
  for (const type of ["paste", "input", "compositionupdate", "compositionend", "keyup"]) addEventListener(type, () => wake());
  // That field passes on only text and Backspace.
  addEventListener("keydown", ({ target, key }) => {
    if (!(target instanceof HTMLInputElement) || key !== "Enter") return;
    for (const type of ["keydown", "keyup"]) canvas.dispatchEvent(new KeyboardEvent(type, { key, code: key }));
  });
  canvas.addEventListener("pointerdown", () => canvas.focus());
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => event.preventDefault(), { passive: false });
  // The middle button would start to scroll, or paste.
  canvas.addEventListener("mousedown", (event) => event.button === 1 && event.preventDefault());
  canvas.addEventListener("keydown", (event) => {
    const isShortcut = event.ctrlKey || event.metaKey;
    const isOurs = isShortcut ? ["a", "z"].includes(event.key.toLowerCase()) : OUR_KEYS.includes(event.key);
    if (isOurs && !event.altKey) event.preventDefault();
  });
}

/** @param {WebAssembly.Module} module @param {GPUAdapterInfo} graphics */
export function makeHost(module, graphics) {
  const workers = new Workers(module, download);
  listen();
  showProgress("Drawing the first picture…");
  return {
    ...fileHost,
    read: readInPage,
    chooseFiles,
    download: (/** @type {string} */ name, /** @type {Uint8Array<ArrayBuffer>} */ bytes) => download(name, new Blob([bytes])),
    storedKeys: () => Object.keys(localStorage),
    storedText: (/** @type {string} */ key) => localStorage.getItem(key) ?? undefined,
    store: (/** @type {string} */ key, /** @type {string | undefined} */ text) =>
      text === undefined ? localStorage.removeItem(key) : localStorage.setItem(key, text),
    sendErrand: workers.send.bind(workers),
    pause,
    waitForRing,
    ring: () => bell.dispatchEvent(new Event("ring")),
    onNews: (/** @type {() => void} */ callback) => (wake = callback),
    takeDroppedPath: () => takeNews("droppedPath"),
    takeLink: () => takeNews("link"),
    showLink,
    showState,
    showFocus: (/** @type {string} */ control) => (element("focus").textContent = control),
    hasTouchscreen: () => matchMedia("(pointer: coarse)").matches,
    graphicsName: () => graphics.description || `${graphics.vendor} ${graphics.architecture}`.trim() || "This browser's adapter",
    hasSoftwareGraphics: () => Boolean(graphics.isFallbackAdapter),
    fail: showFailure,
  };
}
