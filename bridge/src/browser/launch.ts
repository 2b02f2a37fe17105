// Starts a browser, over a pipe. It has no debugging port, and it ends when the pipe does.

import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
// Only Puppeteer's client. Its launcher would hide why a browser exits, and its pages would attach too late for pop-ups.
import { Connection } from 'puppeteer-core/internal/cdp/Connection.js';
import { PipeTransport } from 'puppeteer-core/internal/node/PipeTransport.js';
import { BROWSER_VARIABLE, findBrowser } from './find.js';
import { makeProfile, removeProfile, removeProfileNow } from './profiles.js';

const TIME_TO_START = 20_000;
const TIME_TO_END = 3000;
const LONGEST_LOG = 4000;

/** Processes for the browser's own toolbar and for a next tab, which slow down its start. */
const STARTED_AHEAD = [
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxPopup',
  'WebUIReloadButton',
];
const ALWAYS = [
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-first-run',
  '--no-default-browser-check',
  '--enable-automation',
  // It speaks to nobody on its own account, and asks for no keychain.
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-default-apps',
  '--disable-extensions',
  '--disable-component-extensions-with-background-pages',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-field-trial-config',
  `--disable-features=Translate,MediaRouter,OptimizationHints,${STARTED_AHEAD.join()}`,
  '--password-store=basic',
  '--use-mock-keychain',
  // A container's is often too small.
  '--disable-dev-shm-usage',
  // A page behind a pop-up goes on working.
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-hang-monitor',
  '--allow-pre-commit-input',
];
const HEADLESS = [
  '--headless=new',
  '--mute-audio',
  // Or it says that it has no mouse, and the styles under `@media (hover: hover)` are lost.
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

export interface BrowserProcess {
  connection: Connection;
  /** Resolves once the process is gone, and its profile too. */
  ended: Promise<void>;
  close(): Promise<void>;
}

function explain(program: string, what: string, log: string): string {
  const lines = log.split('\n').filter((line) => line.trim() && !/dbus/i.test(line));
  const said = (lines.findLast((line) => /FATAL/.test(line)) ?? lines.slice(-2).join(' ')).slice(0, 300);
  const remedy = /Missing X server|\$DISPLAY|Wayland display/.test(log)
    ? 'There is no display for a window. Leave out `visible`, or start the dev server in a desktop session'
    : /sandbox|namespace/i.test(said)
      ? `Its sandbox cannot run here. Allow unprivileged user namespaces, or set ${BROWSER_VARIABLE} to a browser that was installed with its sandbox`
      : `Check that it starts, or set ${BROWSER_VARIABLE} to another Chrome, Edge or Chromium and restart the dev server`;
  return `The browser ${program} ${what}${said && `: ${JSON.stringify(said)}`}. ${remedy}`;
}

/** Throws the cause and the remedy. */
export async function launch(isVisible: boolean, trustedKeys: string[]): Promise<BrowserProcess> {
  const program = findBrowser();
  const profile = makeProfile();
  const args = [
    ...ALWAYS,
    ...(isVisible ? [] : HEADLESS),
    // The sandbox cannot run as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(trustedKeys.length ? [`--ignore-certificate-errors-spki-list=${trustedKeys.join()}`] : []),
    `--user-data-dir=${profile}`,
  ];
  // A group of its own, so that all its processes can be ended at once.
  const isGroup = process.platform !== 'win32';
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'], detached: isGroup });
  const [, , errors, toBrowser, fromBrowser] = child.stdio as unknown as [null, null, Socket, Socket, Socket];
  let log = '';
  errors.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-LONGEST_LOG)));
  for (const handle of [child, errors, toBrowser, fromBrowser]) handle.unref();

  function kill(): void {
    try {
      if (child.pid) process.kill(isGroup ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
  function endWithDevServer(): void {
    kill();
    removeProfileNow(profile);
  }
  process.once('exit', endWithDevServer);

  const connection = new Connection('', new PipeTransport(toBrowser, fromBrowser));
  const exit = new Promise<string>((resolve) => {
    child.on('error', ({ message }) => resolve(`could not be started (${message})`));
    child.once('exit', (code, signal) => resolve(`exited at once (${signal ?? `status ${code}`})`));
  });
  const ended = exit.then(async () => {
    kill();
    process.off('exit', endWithDevServer);
    await removeProfile(profile);
    connection.dispose();
  });
  const later = (ms: number): Promise<void> => sleep(ms, undefined, { ref: false });

  const fault = await Promise.race([
    // If the pipe breaks, the exit says more.
    connection.send('Browser.getVersion').then(
      () => undefined,
      () => exit,
    ),
    exit,
    later(TIME_TO_START).then(() => `did not answer within ${TIME_TO_START / 1000} s`),
  ]);
  if (fault) {
    kill();
    await ended;
    throw new Error(explain(program, fault, log));
  }
  return {
    connection,
    ended,
    async close() {
      // Only then does it clear away its own temporary files.
      connection.send('Browser.close').catch(() => {});
      await Promise.race([ended, later(TIME_TO_END)]);
      kill();
      await Promise.race([ended, later(TIME_TO_END)]);
    },
  };
}
