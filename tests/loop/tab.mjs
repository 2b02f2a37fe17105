import { join } from 'node:path';
import { startApp } from '../opened/app.mjs';
import { write } from '../setup/user.mjs';
import { launchChromium } from '../support/browsers.mjs';

/** An app under Vite, open in a person's tab. */
export async function startWithTab(t, files, { launch = launchChromium, ...options } = {}) {
  const app = await startApp(t, files, options);
  const browser = await launch();
  app.user.defer(() => browser.close());
  const tab = await browser.newPage();
  async function visit(path = '/') {
    await tab.goto(app.url + path);
    await app.waitForPage();
    await app.json('wu_status');
  }
  await visit();
  return {
    ...app,
    browser,
    tab,
    visit,
    save: (path, text) => write(join(app.root, path), text),
    /** The JSON of a call, also of one that fails. */
    answer: async (tool, args) => JSON.parse((await app.call(tool, args)).content[0].text),
  };
}
