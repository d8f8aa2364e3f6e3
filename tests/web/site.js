// Serves the built site, and drives it in Chromium as a user would.

import { execFileSync } from "node:child_process";
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { deflateRawSync, inflateRawSync } from "node:zlib";

import { chromium } from "playwright-core";

/** WebGPU in software. With only the first of these, the device is lost on drawing to a canvas. */
export const WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"];
// This only ends a test that hangs. Nothing is judged by how long it takes.
export const PATIENCE = Number(process.env.PATIENCE ?? 600_000);
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** The site is served under a folder, as a repository's pages are. */
export async function serve(folder = process.env.RACVIEW_SITE) {
  const server = createServer((request, response) => {
    const file = join(folder, request.url.replace(/^\/racview\//, "") || "index.html");
    if (!existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" });
    createReadStream(file).pipe(response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { address: `http://localhost:${server.address().port}/racview/`, close: () => server.close() };
}

export function launch(flags = WEBGPU) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: flags });
}

export function linkTo(saved) {
  return `#view=${deflateRawSync(JSON.stringify(saved)).toString("base64url")}`;
}

/** One tab with the viewer in it. */
export class Tab {
  requests = [];
  errors = [];

  static async open(browser, address, options = {}) {
    const context = await browser.newContext({ viewport: { width: 800, height: 500 }, ...options });
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    context.setDefaultTimeout(PATIENCE);
    const tab = new Tab();
    tab.page = await context.newPage();
    context.on("request", (request) => tab.requests.push(request.url()));
    tab.page.on("pageerror", (error) => tab.errors.push(error.message));
    await tab.page.goto(address);
    return tab;
  }

  close() {
    return this.page.context().close();
  }

  /** Waits until a function of the page is true. A page that has stopped fails at once. */
  async until(isTrue, argument) {
    for (const started = Date.now(); !(await this.page.evaluate(isTrue, argument)); await this.frames(1)) {
      const failure = await this.page.locator("#reason").textContent();
      if (failure) throw new Error(`the page has stopped: ${failure}`);
      if (Date.now() - started > PATIENCE) throw new Error(`${isTrue} never held for ${argument}: ${await this.notices()}`);
    }
  }

  /** The viewer hears of input in its next frame, and shows the effect in the one after. */
  async frames(count = 4) {
    for (let frame = 0; frame < count; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  async settle() {
    await this.frames();
    await this.until(() => document.getElementById("cover").hidden && document.getElementById("view").ariaBusy === "false");
  }

  async untilTitle(part) {
    await this.until((part) => document.title.includes(part), part);
    await this.settle();
  }

  untilNotice(part) {
    return this.until((part) => document.getElementById("notices").textContent.includes(part), part);
  }

  notices() {
    return this.page.locator("#notices").textContent();
  }

  /** What a screen reader is told of the picture. */
  summary() {
    return this.page.locator("#view").getAttribute("aria-label");
  }

  /** The view in the address. */
  async saved() {
    const link = (await this.page.evaluate(() => location.hash)).replace("#view=", "");
    return link ? JSON.parse(inflateRawSync(Buffer.from(link, "base64url"))) : undefined;
  }

  /** Waits until the view in the address fits, and gives it. */
  async untilView(fits) {
    for (const started = Date.now(); Date.now() - started < PATIENCE; await this.frames(1)) {
      const saved = await this.saved();
      if (saved && fits(saved.view)) return saved;
    }
    throw new Error(`${fits} never held for ${JSON.stringify(await this.saved())}`);
  }

  async press(keys) {
    const held = keys.split("+");
    const last = held.pop();
    for (const key of held) await this.page.keyboard.down(key);
    await this.page.keyboard.press(last);
    await this.frames();
    for (const key of held) await this.page.keyboard.up(key);
  }

  async click(x, y) {
    await this.page.mouse.move(x, y);
    await this.frames(2);
    await this.page.mouse.click(x, y);
    await this.frames();
  }

  /** Runs the palette's first match. */
  async command(words) {
    await this.press("Shift+K");
    await this.page.keyboard.type(words);
    await this.frames();
    await this.press("Enter");
  }

  /** Goes by Tab to the control whose label starts so, and presses it. */
  async use(label) {
    const seen = [];
    while (seen.length < 80) {
      await this.page.keyboard.press("Tab");
      await this.frames(3);
      seen.push(await this.page.locator("#focus").textContent());
      if (seen.at(-1).startsWith(label)) return this.press("Enter");
    }
    throw new Error(`no control is called ${label}: ${[...new Set(seen)].join("; ")}`);
  }

  async choose(files, ask = () => this.press("Shift+O")) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), ask()]);
    await chooser.setFiles(files);
  }

  async download(ask) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), ask()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  async follow(link) {
    await this.page.evaluate((link) => (location.hash = link), link);
  }
}
