// Opens the page that the command line names in headless Chromium: the one in CHROMIUM, or else on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** Runs `check` on the page, which must neither report an error nor ask for anything but itself. */
export async function withPage(check, { address = pathToFileURL(process.argv[2]).href, ...options } = {}) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    const offline = address.startsWith("file:");
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, offline, ...options });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(address) || faults.push(`asked for ${request.url()}`));
    await page.goto(address);
    try {
      await check(page);
    } finally {
      assert.deepEqual(faults, []);
    }
  } finally {
    await browser.close();
  }
}

export const texts = (page, selector) => page.locator(selector).allTextContents();
export const text = async (page, selector) => (await texts(page, selector)).join("\n");
export const clickRow = (page, pane, hasText) =>
  page.locator(`#${pane} .row`, { hasText }).first().locator(".margin").click();
export const openMethod = (page) => page.inputValue("#method");

/** Whether all of the element is within the window, and within each box that clips it. */
export const isInView = (locator) =>
  locator.evaluate((node) => {
    const box = node.getBoundingClientRect();
    let fits = box.height > 0 && box.top >= 0 && box.bottom <= innerHeight + 1;
    for (let outer = node.parentElement; outer; outer = outer.parentElement) {
      const view = outer.getBoundingClientRect();
      if (getComputedStyle(outer).overflowY !== "visible")
        fits &&= box.top >= view.top - 1 && box.bottom <= view.bottom + 1;
    }
    return fits;
  });

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}
