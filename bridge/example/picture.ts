// The README's picture: the shop as the agent's screenshot shows it, beside the calls that led there.

import type { Browser } from 'playwright-core';
import type { Recording } from './tour.js';

const SHOWN = /^(app_add_to_cart|wu_select_option|wu_click)$/;
const PAGE = `<style>
  body { display: flex; gap: 24px; margin: 0; padding: 24px; background: #17211d; color: #d9e4dc; font: 14px/1.45 monospace }
  img { width: 690px; align-self: start; border-radius: 8px }
  b, p { display: block; margin: 0 0 4px; overflow-wrap: anywhere }
  b { color: #8fd6a8 }
  p { margin-bottom: 16px }
</style><img><div></div>`;

export async function drawPicture(browser: Browser, { calls, screenshot }: Recording, path: string): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 508 } });
  await page.setContent(PAGE);
  const texts = calls
    .filter(({ name }) => SHOWN.test(name))
    .flatMap(({ name, args, answer }): [string, string][] => [
      ['b', `→ ${name} ${JSON.stringify(args)}`],
      ['p', `← ${answer}`],
    ]);
  await page.locator('div').evaluate((list, texts) => {
    for (const [tag, text] of texts) list.appendChild(document.createElement(tag)).textContent = text;
  }, texts);
  await page.locator('img').evaluate((image: HTMLImageElement, data) => {
    image.src = `data:image/png;base64,${data}`;
    return image.decode();
  }, screenshot);
  await page.screenshot({ path });
}
