// The files that the page is given, and the desktop program, whose answers it must match.

import { execFileSync, spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";

const SECTOR = 2048;
const folder = mkdtempSync(join(tmpdir(), "racview-web-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const fixture = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
export const scratch = (name) => join(folder, name);
const imageOf = (game) => gunzipSync(readFileSync(fixture(`discs/${game}.iso.gz`)));

export function written(name, bytes) {
  writeFileSync(scratch(name), bytes);
  return scratch(name);
}

export function desktop(...words) {
  const env = { ...process.env, RACVIEW_CONFIG_DIR: scratch("settings") };
  const { stdout, stderr, status } = spawnSync(process.env.RACVIEW, words.map(String), { env, encoding: "utf8", maxBuffer: 1 << 28 });
  // Status 1 with a report is a check that found something.
  if (status !== 0 && !stdout) throw new Error(`racview ${words.join(" ")}: ${stderr}`);
  return stdout;
}

/** It is written once, since a browser will not read a file that has been written to since it was chosen. */
export function plain(game) {
  return existsSync(scratch(`${game}.iso`)) ? scratch(`${game}.iso`) : written(`${game}.iso`, imageOf(game));
}

export function chd(game) {
  execFileSync("chdman", ["createraw", "-i", plain(game), "-o", scratch(`${game}.chd`), "-hs", "4096", "-us", "2048", "-f"], { stdio: "ignore" });
  return scratch(`${game}.chd`);
}

/** Where the table of contents has the header of one of RAC3's levels. A header gives its size, its file's sector and its number. */
function rac3Header(image, level) {
  for (let at = 1001 * SECTOR; at < image.length; at += SECTOR) {
    if (image.readUInt32LE(at) === 0x60 && image.readUInt32LE(at + 8) === level) return at;
  }
  throw new Error(`no header of level ${level}`);
}

/** RAC3, with the middle of a level's data at 4 GiB and nothing left where it was. The file is sparse. */
export function acrossFourGigabytes(level) {
  const image = imageOf("rac3");
  const header = rac3Header(image, level);
  const [file, data, length] = [4, 0x10, 0x14].map((offset) => image.readUInt32LE(header + offset));
  const shift = 2 ** 32 / SECTOR - (file + data + Math.floor(length / 2));
  const output = openSync(scratch("enlarged.iso"), "w");
  writeSync(output, image, 0, image.length, shift * SECTOR);
  image.writeUInt32LE(file + shift, header + 4);
  image.fill(0, (file + data) * SECTOR, (file + data + length) * SECTOR);
  writeSync(output, image, 0, image.length, 0);
  closeSync(output);
  return scratch("enlarged.iso");
}

/** RAC3, with a level's data overwritten. */
export function damaged(level) {
  const image = imageOf("rac3");
  const header = rac3Header(image, level);
  const [file, data, length] = [4, 0x10, 0x14].map((offset) => image.readUInt32LE(header + offset));
  return written("damaged.iso", image.fill(0xa5, (file + data + 1) * SECTOR, (file + data + length) * SECTOR));
}

/** A disc that unpacks to more than 130 MiB. */
export function largeGzip() {
  const padding = gzipSync(Buffer.alloc(10 << 20));
  return written("padded.iso.gz", Buffer.concat([readFileSync(fixture("discs/rac1.iso.gz")), ...Array(13).fill(padding)]));
}

/** The files of a custom map. */
export function mapFiles() {
  execFileSync("python3", ["-m", "zipfile", "-e", fixture("containers/map.zip"), folder]);
  return ["version", "wad", "world"].map((ending) => scratch(`uya/map.${ending}`));
}
