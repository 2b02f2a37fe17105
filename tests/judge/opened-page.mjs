// A page that `wu_open` opened, with the judge looking on through a debugging port of its own.

import { chmodSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { startServer } from '../setup/shell.mjs';
import { entryIn, run, write } from '../setup/user.mjs';
import { chromiumPath } from '../support/browsers.mjs';
import { binaryPath, bridgeDist } from '../support/paths.mjs';
import { freePort } from '../support/ports.mjs';
import { startRelay } from '../support/relay.mjs';

/** `prepare` gets the browser's context and the relay, before the page loads. */
export async function openWithOurBrowser(url, viewport, args, prepare) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'wu-mcp-judge-')));
  const undoings = [() => rmSync(home, { recursive: true, maxRetries: 20 })];
  const user = { home, defer: (undo) => undoings.unshift(undo) };
  async function close() {
    for (const undo of undoings.splice(0)) await undo();
  }
  try {
    const [root, program, port, debugging] = [
      join(home, 'app'),
      join(home, 'browser'),
      await freePort(),
      await freePort(),
    ];
    write(join(root, 'package.json'), '{}');
    await run(binaryPath(), ['init'], { cwd: root, env: { HOME: home } });
    const flags = [...args, '--disable-gpu', '--hide-scrollbars', `--remote-debugging-port=${debugging}`];
    write(program, `#!/bin/sh\nexec '${chromiumPath()}' ${flags.map((flag) => `'${flag}'`).join(' ')} "$@"\n`);
    chmodSync(program, 0o755);
    const command = ['node', join(bridgeDist(), 'launcher.js'), 'script', url, '--port', port];
    const env = { WU_MCP_BROWSER_PATH: program, TMPDIR: home };
    await startServer(user, root, command, `http://127.0.0.1:${port}/@wu-mcp/connect`, env);

    const { WU_MCP_PORT, WU_MCP_TOKEN_FILE } = entryIn(root).env;
    const token = readFileSync(WU_MCP_TOKEN_FILE, 'utf8').trim();
    const relay = await startRelay({ port: Number(WU_MCP_PORT), token, env: { WU_MCP_PROFILE: 'agent' } });
    user.defer(relay.close);
    user.defer(() => relay.call('wu_open', { close: true }));
    // It starts the browser, and finds no bridge there yet.
    await relay.call('wu_open', { url: '/@wu-mcp/connect', ...viewport });
    const [context] = (await chromium.connectOverCDP(`http://127.0.0.1:${debugging}`)).contexts();
    const [page] = context.pages();
    // Or a screenshot of the judge's would undo ours.
    await page.setViewportSize(viewport);
    await prepare(context, relay);
    await relay.json('wu_open', { url }, { timeout: 180_000 });
    return { relay, page, close };
  } catch (error) {
    await close();
    throw error;
  }
}
