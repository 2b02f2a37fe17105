// WebKitGTK over WebDriver, behind as much of Playwright's interface as the browser suite uses.

import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { findProgram } from '../support/paths.mjs';
import { freePort } from '../support/ports.mjs';
import { until } from '../support/wait.mjs';

const UNDEFINED = '\0undefined';

function revive(value) {
  if (value === UNDEFINED) return undefined;
  if (value && typeof value === 'object') for (const key of Object.keys(value)) value[key] = revive(value[key]);
  return value;
}

/** Through shadow roots, as Playwright looks. */
function allMatching(root, selector) {
  const hosts = [...root.querySelectorAll('*')].filter(({ shadowRoot }) => shadowRoot);
  return [...root.querySelectorAll(selector), ...hosts.flatMap(({ shadowRoot }) => allMatching(shadowRoot, selector))];
}

class Page extends EventEmitter {
  #send;
  #url;

  constructor(send) {
    super();
    this.#send = send;
    this.on('newListener', (event) => event === 'dialog' && this.#awaitDialog());
  }

  async #awaitDialog() {
    const message = await until(() => this.#send('GET', '/alert/text').catch(() => false));
    const answer = (how) => () => this.#send('POST', `/alert/${how}`);
    this.emit('dialog', { message: () => message, accept: answer('accept'), dismiss: answer('dismiss') });
  }

  async evaluate(code, argument) {
    const script = `const done = arguments[1];
      (async () => (${code})${typeof code === 'function' ? '(JSON.parse(arguments[0])[0])' : ''})().then(
        (value) => {
          let json;
          try {
            json = JSON.stringify(value, (_, part) => (part === undefined ? ${JSON.stringify(UNDEFINED)} : part));
          } catch {}
          done({ json, url: location.href });
        },
        (error) => done({ failure: String(error) }));`;
    const args = [JSON.stringify(argument === undefined ? [] : [argument])];
    // A dialog that opens meanwhile ends the script with null.
    const { json, url, failure } = (await this.#send('POST', '/execute/async', { script, args })) ?? {};
    if (failure) throw new Error(failure);
    this.#url = url;
    return json ? revive(JSON.parse(json)) : undefined;
  }

  /** The driver may answer while a module is still loading. */
  #loaded() {
    return until(() => this.evaluate(() => document.readyState === 'complete').catch(() => false));
  }

  #read(selector, read, argument) {
    return this.evaluate(`(${read})(document.querySelector(${JSON.stringify(selector)}), ${JSON.stringify(argument)})`);
  }

  /** As of the last `evaluate`. */
  url = () => this.#url;
  goto = (url) => this.#send('POST', '/url', { url }).then(() => this.#loaded());
  reload = () => this.#send('POST', '/refresh').then(() => this.#loaded());
  close = () => this.#send('DELETE', '/window').catch(() => {});
  waitForEvent = async (event) => (await once(this, event, { signal: AbortSignal.timeout(30_000) }))[0];
  waitForFunction = (code, argument) => until(() => this.evaluate(code, argument));
  waitForSelector = (selector) => until(() => this.#read(selector, (element) => !!element));
  textContent = (selector) => this.#read(selector, (element) => element.textContent);
  inputValue = (selector) => this.#read(selector, (element) => element.value);
  isChecked = (selector) => this.#read(selector, (element) => element.checked);
  getAttribute = (selector, name) => this.#read(selector, (element, name) => element.getAttribute(name), name);
  $eval = (selector, read, argument) => this.#read(selector, read, argument);
  $$eval = (selector, read) => this.evaluate(`(${read})((${allMatching})(document, ${JSON.stringify(selector)}))`);
  locator = (selector) => ({ count: () => this.$$eval(selector, (all) => all.length) });
  addScriptTag = ({ url, content, type = '' }) =>
    this.evaluate(
      ([src, text, type]) =>
        new Promise((resolve) => {
          const script = Object.assign(document.createElement('script'), { type }, src ? { src } : { text });
          script.onload = script.onerror = () => resolve();
          document.head.append(script);
          if (!src) resolve();
        }),
      [url, content, type],
    );
}

/** Needs a display, which tests/platforms/webkit provides. */
export async function launchWebKit() {
  const port = await freePort();
  const program = findProgram('WU_MCP_WEBKIT_DRIVER', ['WebKitWebDriver'], 'webkit2gtk-driver');
  const driver = spawn(program, [`--port=${port}`], { stdio: 'ignore' });
  async function request(method, path, body = {}) {
    const init = {
      method,
      body: method === 'POST' ? JSON.stringify(body) : undefined,
      signal: AbortSignal.timeout(60_000),
    };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, init);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  await until(() => request('GET', '/status').catch(() => false), 'the driver');
  const alwaysMatch = { unhandledPromptBehavior: 'ignore', timeouts: { script: 120_000 } };
  const session = `/session/${(await request('POST', '/session', { capabilities: { alwaysMatch } })).sessionId}`;

  // A session has one current window, so its commands take turns.
  const home = await request('GET', `${session}/window`);
  let [current, last] = [home, Promise.resolve()];
  const senderFor = (handle) => (method, path, body) => {
    const sending = last.then(async () => {
      if (current !== handle) await request('POST', `${session}/window`, { handle: (current = handle) });
      return request(method, session + path, body);
    });
    last = sending.catch(() => {});
    return sending;
  };

  return {
    async newPage({ viewport = { width: 1280, height: 720 } } = {}) {
      const send = senderFor((await senderFor(home)('POST', '/window/new', { type: 'window' })).handle);
      const page = new Page(send);
      const { width, height } = await send('POST', '/window/rect', viewport);
      const [innerWidth, innerHeight] = await page.evaluate('[innerWidth, innerHeight]');
      await send('POST', '/window/rect', {
        width: width + viewport.width - innerWidth,
        height: height + viewport.height - innerHeight,
      });
      return page;
    },
    async close() {
      await request('DELETE', session).catch(() => {});
      driver.kill();
    },
  };
}
