// Starting the page takes long in a build that is not optimised, so the tests of one group share a tab and run in order.

import assert from "node:assert/strict";
import { readFileSync, utimesSync } from "node:fs";
import { basename } from "node:path";
import { after, before, describe, test } from "node:test";

import { PNG } from "pngjs";

import * as discs from "./discs.js";
import { Tab, launch, linkTo, serve } from "./site.js";

const { desktop } = discs;
const site = await serve();
const browser = await launch();
after(async () => {
  await browser.close();
  site.close();
});

// Near the middle of the view, in a window of 800 by 500.
const MIDDLE = [260, 250];
const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));

/** The share of pixels that a person could tell apart. */
function difference(one, other) {
  const [a, b] = [one, other].map((bytes) => PNG.sync.read(bytes));
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let differing = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    differing += [0, 1, 2].some((channel) => Math.abs(a.data[at + channel] - b.data[at + channel]) > 24);
  }
  return differing / (a.width * a.height);
}

/** Such a link opens the page without drawing the demo. */
const linkToDisc = (game, level) => linkTo({ source: { game, serial: "SCUS", identity: "" }, view: { version: 3, level } });

async function openWith(file, game, level, options) {
  const tab = await Tab.open(browser, site.address + linkToDisc(game, level), options);
  await tab.settle();
  await tab.choose(file);
  await tab.untilTitle(`level ${level}`);
  return tab;
}

describe("a user's own discs", () => {
  let tab;
  before(async () => (tab = await openWith(discs.plain("rac1"), "rac1", 0)));
  after(() => tab.close());

  async function show(file, level) {
    if (!(await tab.page.title()).includes(basename(file))) {
      await tab.choose(file);
      await tab.untilTitle(basename(file));
    }
    if (!(await tab.page.title()).includes(level)) {
      await tab.command(level);
      await tab.untilTitle(level);
    }
  }

  const DISCS = [
    { game: "rac1", form: "an ISO", make: () => discs.plain("rac1"), level: 1, name: "Novalis" },
    { game: "rac2", form: "a CHD", make: () => discs.chd("rac2"), level: 1, name: "Oozla" },
    { game: "rac3", form: "an image with a level across 4 GiB", make: () => discs.acrossFourGigabytes(2), level: 2, name: "Florana" },
    { game: "rac4", form: "a gzip file", make: () => discs.fixture("discs/rac4.iso.gz"), level: 2, name: "Catacrom" },
  ];
  for (const { game, form, make, level, name } of DISCS) {
    describe(`${game} as ${form}`, () => {
      let file;
      test("opens through the file input, and changes level", async () => {
        file = make();
        await show(file, name);
        const { source } = await tab.untilView((view) => view.game === game && view.level === level);
        assert.equal(source.serial, JSON.parse(desktop("info", file, "--json")).serial);
      });

      test("flies forward on W", async () => {
        const start = (await tab.saved()).view.camera;
        await tab.press("w");
        const { view } = await tab.untilView((view) => distance(view.camera.eye, start.eye) > 0);
        assert.ok(distance(view.camera.eye, start.look_at) < distance(start.eye, start.look_at));
      });

      test("switches occlusion off and on", async () => {
        await tab.press("o");
        await tab.untilView((view) => view.occlusion.mode === "off");
        assert.match(await tab.summary(), / 0 culled/);
        await tab.press("o");
        await tab.untilView((view) => view.occlusion.mode === "on");
        assert.match(await tab.summary(), / [1-9]\d* culled/);
      });

      test("downloads the picture that the desktop draws", async () => {
        const picture = await tab.download(() => tab.press("y"));
        assert.match(picture.name, new RegExp(`^${game}-0${level}-.*\\.png$`));
        desktop("shot", file, "--view", discs.written("page.png", picture.bytes), "-o", discs.scratch("desktop.png"));
        const share = difference(picture.bytes, readFileSync(discs.scratch("desktop.png")));
        assert.ok(share < 0.01, `${share} of the pixels differ`);
      });

      test("selects what is clicked", async () => {
        await tab.click(...MIDDLE);
        const { view } = await tab.untilView((view) => view.selection?.length);
        assert.match(view.selection.join(), /^(tfrag|tie|shrub|moby):\d+$/);
        await tab.press("Escape");
      });
    });
  }

  describe("the desktop's answers", () => {
    const file = discs.fixture("discs/rac4.iso.gz");

    test("occlusion shows the same objects", async () => {
      await tab.press("Shift+X");
      for (const label of ["glTF", "JSON", "Whole level", "What occlusion shows"]) await tab.use(label);
      const { objects } = JSON.parse((await tab.download(() => tab.use("Download"))).bytes);
      const [visible] = JSON.parse(desktop("visible", file, "-l", 2, "--at", (await tab.saved()).view.camera.eye, "--json"));
      for (const kind of ["tfrag", "tie", "moby"]) {
        assert.deepEqual(objects.filter((one) => one.kind === kind).map((one) => one.index), visible[`${kind}s`]);
      }
    });

    test("a scene is exported with the same objects", async () => {
      await tab.press("Shift+X");
      for (const label of ["JSON", "glTF", "What occlusion shows", "Whole level"]) await tab.use(label);
      const { bytes } = await tab.download(() => tab.use("Download"));
      desktop("export", file, "-l", 2, "-o", discs.scratch("desktop.glb"));
      const namesIn = (glb) => JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12))).nodes.map((node) => node.name);
      assert.deepEqual(namesIn(bytes), namesIn(readFileSync(discs.scratch("desktop.glb"))));
    });

    test("Verify gives the same report, and one press copies it", async () => {
      await tab.command("Verify the disc");
      await tab.settle();
      await tab.use("Copy the report");
      await tab.untilNotice("Copied the report");
      const copied = await tab.page.evaluate(() => navigator.clipboard.readText());
      assert.equal(copied.trim(), desktop("verify", file).trim());
      await tab.press("Escape");
    });

    test("an audit finds the same large holes", async () => {
      await show(file, "DreadZone");
      await tab.command("Look for holes");
      await tab.settle();
      for (const label of ["More checks", "Save the audit"]) await tab.use(label);
      const { bytes } = await tab.download(() => tab.use("As JSON"));
      const large = (text) => JSON.parse(text).holes.filter((hole) => hole.fill > 0.01).map((hole) => `${hole.kind}:${hole.index} ${hole.cell}`).sort();
      const expected = large(desktop("audit", file, "-l", 1, "--json"));
      assert.ok(expected.length > 0);
      assert.deepEqual(large(bytes), expected);
      await tab.press("Escape");
    });

    test("a long job runs in a worker, which stopping it ends", async () => {
      await show(file, "Catacrom");
      // The page is kept from hearing the audit's end, so that it can be stopped however quick it is.
      await tab.page.evaluate(() => {
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message, transfer) {
          if (message.kind?.endsWith("CastRays")) this.onmessage = null;
          post.call(this, message, transfer);
        };
      });
      await tab.command("Look for holes");
      const [ended] = await Promise.all([Promise.any(tab.page.workers().map((worker) => new Promise((resolve) => worker.once("close", resolve)))), tab.use("Stop looking")]);
      await tab.settle();
      assert.ok(!tab.page.workers().includes(ended));
    });
  });

  describe("a reload", () => {
    test("asks for the disc, and then has the view, the work and the bookmarks back", async () => {
      await show(discs.fixture("discs/rac4.iso.gz"), "Catacrom");
      await tab.click(...MIDDLE);
      await tab.untilView((view) => view.selection?.length);
      await tab.press("h");
      await tab.press("b");
      const earlier = await tab.untilView((view) => view.hidden?.length);
      await tab.page.reload();
      await tab.settle();
      assert.equal(await tab.summary(), "No level is open.");
      await tab.choose(discs.fixture("discs/rac4.iso.gz"));
      await tab.untilTitle("Catacrom");
      await tab.press("o");
      const { view } = await tab.untilView((view) => view.occlusion.mode === "off");
      assert.deepEqual([view.camera, view.hidden], [earlier.view.camera, earlier.view.hidden]);
      const bookmarks = await tab.download(() => tab.command("Save bookmarks"));
      assert.equal(JSON.parse(bookmarks.bytes).views.length, 1);
    });

    test("keeps the work of a level that the link is not to", async () => {
      const { hidden } = (await tab.saved()).view;
      assert.equal(hidden.length, 1);
      await tab.page.goto("about:blank");
      await tab.page.goto(site.address + linkToDisc("rac4", 1));
      await tab.settle();
      await tab.choose(discs.fixture("discs/rac4.iso.gz"));
      await tab.untilTitle("level 1");
      await tab.command("Catacrom");
      assert.deepEqual((await tab.untilView((view) => view.level === 2)).view.hidden, hidden);
    });
  });

  describe("other files", () => {
    test("a damaged level is refused, and the disc's other level still opens", async () => {
      await tab.choose(discs.damaged(2));
      await tab.untilTitle("damaged.iso");
      await tab.command("Florana");
      await tab.untilNotice("Cannot load level 2");
      assert.match(await tab.summary(), /^Veldin/);
    });

    test("a file that has changed on disk is asked for again", async () => {
      utimesSync(discs.scratch("damaged.iso"), 1, 1);
      await tab.command("Reload");
      await tab.untilNotice("Open it again");
      assert.match(await tab.summary(), /^Veldin/);
    });

    test("a gzip file that unpacks to too much is refused", async () => {
      await tab.choose(discs.largeGzip());
      await tab.untilNotice("Unpack it yourself");
      assert.match(await tab.page.title(), /damaged\.iso/);
    });

    test("a map's files open when they are dropped together", async () => {
      const files = discs.mapFiles().map((path) => ({ name: basename(path), bytes: [...readFileSync(path)] }));
      await tab.page.evaluate((files) => {
        const dataTransfer = new DataTransfer();
        for (const { name, bytes } of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      }, files);
      await tab.untilTitle("map.wad");
      assert.match(await tab.summary(), /^Empty Map/);
    });

    test("what stays on the desktop says so", async () => {
      await tab.command("Film");
      await tab.untilNotice("needs racview's desktop program");
    });
  });

  describe("links", () => {
    test("one that is cut off or is a bomb is refused, and the level stays", async () => {
      const whole = linkTo({ view: { version: 3, level: 2 } });
      await tab.follow(whole.slice(0, -8));
      await tab.untilNotice("cut off");
      await tab.follow(linkTo({ note: " ".repeat(50 << 20), view: { version: 3 } }));
      await tab.untilNotice("limit");
      assert.match(await tab.summary(), /^Empty Map/);
    });

    test("one to the demo opens it there", async () => {
      await tab.follow(readFileSync(discs.fixture("stored/link-3.txt"), "utf8").trim());
      await tab.untilTitle("demo");
      const { view } = await tab.untilView((view) => view.layers?.length);
      assert.deepEqual([view.level, view.camera.eye], [2, [120, 100, 30]]);
    });
  });

  test("nothing was asked of another host, and no script failed", () => {
    const isOurs = (address) => address.startsWith(site.address) || address.startsWith("blob:");
    assert.deepEqual(tab.requests.filter((address) => !isOurs(address)), []);
    assert.deepEqual(tab.errors, []);
  });
});

describe("a phone", () => {
  let tab;
  let touches;
  const camera = async () => (await tab.untilView((view) => view.camera)).view.camera;
  const changed = async (start) => (await tab.untilView((view) => JSON.stringify(view.camera) !== JSON.stringify(start))).view.camera;
  /** Each finger goes from one point to another. */
  async function swipe(...fingers) {
    for (const [type, share] of [["touchStart", 0], ["touchMove", 0.5], ["touchMove", 1], ["touchEnd"]]) {
      const at = ({ from, to }, id) => ({ id, x: from[0] + (to[0] - from[0]) * share, y: from[1] + (to[1] - from[1]) * share });
      await touches.send("Input.dispatchTouchEvent", { type, touchPoints: type === "touchEnd" ? [] : fingers.map(at) });
      await tab.frames(2);
    }
  }
  before(async () => {
    tab = await openWith(discs.plain("rac1"), "rac1", 1, { viewport: { width: 390, height: 760 }, hasTouch: true, userAgent: "Android" });
    touches = await tab.page.context().newCDPSession(tab.page);
  });
  after(() => tab.close());

  test("one finger looks around", async () => {
    const start = await camera();
    await swipe({ from: [200, 220], to: [240, 220] });
    const end = await changed(start);
    assert.deepEqual(end.eye, start.eye);
    assert.ok(distance(end.look_at, start.look_at) > 1);
  });

  test("two fingers move sideways", async () => {
    const start = await camera();
    await swipe({ from: [160, 200], to: [200, 200] }, { from: [160, 280], to: [200, 280] });
    const end = await changed(start);
    assert.ok(distance(end.eye, start.eye) > 1);
    assert.ok(Math.abs(distance(end.eye, start.eye) - distance(end.look_at, start.look_at)) < 0.01);
  });

  test("spreading two fingers flies forward", async () => {
    const start = await camera();
    await swipe({ from: [180, 240], to: [160, 240] }, { from: [220, 240], to: [240, 240] });
    const end = await changed(start);
    assert.ok(distance(end.eye, start.look_at) < distance(start.eye, start.look_at) - 1);
  });

  test("a tap selects", async () => {
    await tab.page.touchscreen.tap(200, 280);
    assert.equal((await tab.untilView((view) => view.selection?.length)).view.selection.length, 1);
  });

  test("a tap on a field brings up the keyboard, and what is typed arrives", async () => {
    await tab.press("Shift+K");
    await tab.page.touchscreen.tap(200, 100);
    await tab.until(() => document.activeElement.tagName === "INPUT");
    await tab.page.keyboard.type("Aridia");
    await tab.frames();
    await tab.press("Enter");
    await tab.untilTitle("Aridia");
    assert.deepEqual(tab.errors, []);
  });
});

test("a pretended pixel ratio gives the canvas that many pixels", async () => {
  const tab = await Tab.open(browser, site.address + linkToDisc("rac1", 0), { viewport: { width: 360, height: 400 }, deviceScaleFactor: 2 });
  await tab.settle();
  assert.deepEqual(await tab.page.locator("#view").evaluate(({ width, height }) => [width, height]), [720, 800]);
  await tab.close();
});

describe("when it cannot go on", () => {
  test("a lost device gives a message", async () => {
    const tab = await Tab.open(browser, "about:blank");
    await tab.page.addInitScript(() => {
      const configure = GPUCanvasContext.prototype.configure;
      GPUCanvasContext.prototype.configure = function (options) {
        globalThis.device = options.device;
        configure.call(this, options);
      };
    });
    await tab.page.goto(site.address + linkToDisc("rac1", 0));
    await tab.settle();
    await tab.page.evaluate(() => globalThis.device.destroy());
    await tab.page.locator("#failure").waitFor();
    assert.match(await tab.page.locator("#reason").textContent(), /graphics adapter was lost/);
    await tab.close();
  });

  test("a panic gives a message", async () => {
    const tab = await Tab.open(browser, site.address + linkToDisc("rac1", 0));
    await tab.settle();
    // No file makes the viewer panic, so its host is made to give more bytes than were asked for.
    await tab.page.evaluate(() => (globalThis.host.read = () => new Uint8Array(1 << 20)));
    await tab.choose(discs.plain("rac1"));
    await tab.page.locator("#failure").waitFor();
    assert.match(await tab.page.locator("#reason").textContent(), /crashed.*Please report it/);
    await tab.close();
  });

  test("without WebGPU it names the browsers that have it, and fetches no module", async () => {
    const plain = await launch([]);
    const tab = await Tab.open(plain, site.address);
    await tab.page.locator("#unsupported").waitFor();
    assert.match(await tab.page.locator("#unsupported").textContent(), /Chrome.*Safari.*Firefox/s);
    assert.deepEqual(tab.requests.filter((address) => address.endsWith(".gz")), []);
    await plain.close();
  });
});
