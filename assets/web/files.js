// The files that the user has given to the page, by path. The page and each worker have a list of their own.

// The page reads views, names and screenshots itself, and cannot wait, so files up to this size are read beforehand.
const WHOLE_BYTES = 32 << 20;
// Of a larger file this much is enough to tell what it is.
const HEAD_BYTES = 64 << 10;

/** @typedef {{blob: Blob, serial: number}} Given */

/** @type {Map<string, Given>} */
export const files = new Map();
/** @type {Map<string, Uint8Array>} What the page can read of the files that were given last. */
const heads = new Map();
let serial = 0;

/** @param {string} path @param {Blob} blob */
export function keep(path, blob) {
  files.set(path, { blob, serial: ++serial });
}

/**
 * Takes in files that were given together, and gives the path of the one to open. The others are found beside it.
 * A source's path is its bare name, so that its work is found again. Any other file has a folder to itself, so that an
 * older build can have the name of the open one.
 * @param {File[]} given @param {boolean} isSource
 */
export async function takeIn(given, isSource) {
  const folder = isSource ? "" : `chosen-${++serial}/`;
  const isMap = (/** @type {File} */ file) => Number(/\.wad$/i.test(file.name));
  const [main] = given.toSorted((a, b) => isMap(b) - isMap(a) || b.size - a.size);
  heads.clear();
  // A file that cannot be read fails again in a worker, which says why.
  const head = await main.slice(0, main.size <= WHOLE_BYTES ? main.size : HEAD_BYTES).arrayBuffer().catch(() => null);
  if (head) heads.set(folder + main.name, new Uint8Array(head));
  for (const file of given) keep(folder + file.name, file);
  return folder + main.name;
}

/** @param {string} path @param {number} offset @param {number} length */
export function readInPage(path, offset, length) {
  const head = heads.get(path);
  if (!head || offset >= head.length) throw new Error("a page cannot read a file of this size for that");
  return head.subarray(offset, offset + length);
}

/** The part of the host that is the same in the page and in a worker. */
export const fileHost = {
  filePaths: () => [...files.keys()],
  fileSize: (/** @type {string} */ path) => files.get(path)?.blob.size,
  fileSerial: (/** @type {string} */ path) => files.get(path)?.serial,
};
