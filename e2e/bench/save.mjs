// Saves each page's HTML and a screenshot with Playwright, four at a time: BROWSER FLAG URL…
import { writeFile } from "node:fs/promises";
import { chromium } from "playwright-core";

const [executablePath, flag, ...urls] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: [flag] });
const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
const left = urls.entries();
await Promise.all(
  Array.from({ length: 4 }, async () => {
    const page = await context.newPage();
    for (const [number, url] of left) {
      await page.goto(url);
      await writeFile(`${number}.html`, await page.content());
      await page.screenshot({ path: `${number}.png` });
    }
  }),
);
await browser.close();
