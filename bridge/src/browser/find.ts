// Finds the Chrome, Edge or Chromium that is installed.

import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

export const BROWSER_VARIABLE = 'WU_MCP_BROWSER_PATH';

const ON_PATH = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'microsoft-edge'];
const ON_MAC = ['Google Chrome', 'Microsoft Edge', 'Chromium'];
const ON_WINDOWS = [
  'Google/Chrome/Application/chrome',
  'Microsoft/Edge/Application/msedge',
  'Chromium/Application/chrome',
];

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const within = (folders: (string | undefined)[], names: string[]): string[] =>
  names.flatMap((name) => folders.flatMap((folder) => (folder ? join(folder, name) : [])));

const onPath = (names: string[]): string[] => within(process.env.PATH?.split(delimiter) ?? [], names);

/** A Mac's app is a folder, and its program has the same name. */
const programOf = (app: string): string => app.replace(/([^/]+)\.app\/?$/, '$1.app/Contents/MacOS/$1');

function usualPlaces(): string[] {
  const { env, platform } = process;
  if (platform === 'darwin') {
    const apps = ON_MAC.map((name) => `${name}.app`);
    return within(['/Applications', join(homedir(), 'Applications')], apps).map(programOf);
  }
  if (platform === 'win32') {
    const programs = ON_WINDOWS.map((name) => `${name}.exe`);
    return within([env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']], programs);
  }
  return onPath(ON_PATH);
}

/** Throws the cause and the remedy. */
export function findBrowser(): string {
  const named = process.env[BROWSER_VARIABLE]?.trim().replace(/^(["'])(.*)\1$/, '$2');
  const given = named && [resolve(programOf(named.replace(/^~(?=[/\\])/, homedir()))), ...onPath([named])];
  const found = (given || usualPlaces()).find(isFile);
  if (found) return found;
  throw new Error(
    named
      ? `${BROWSER_VARIABLE} is ${JSON.stringify(named)}, and there is no such file. Set it to the path of Chrome, Edge or Chromium, and restart the dev server`
      : `No Chrome, Edge or Chromium was found. Install one, or set ${BROWSER_VARIABLE} to its path and restart the dev server`,
  );
}
