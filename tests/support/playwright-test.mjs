import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { run, write } from '../setup/user.mjs';
import { chromiumPath } from './browsers.mjs';
import { repoRoot } from './paths.mjs';

/** Runs one test file under the real `@playwright/test`, in a folder of its own. */
export async function runPlaywrightTest(folder, source, env) {
  const modules = join(repoRoot, 'tests/node_modules');
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, 'node_modules'))) symlinkSync(modules, join(folder, 'node_modules'));
  const use = {
    launchOptions: {
      executablePath: chromiumPath(),
      args: ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1'],
    },
  };
  write(join(folder, 'playwright.config.mjs'), `export default ${JSON.stringify({ use, timeout: 120_000 })};`);
  write(join(folder, 'flow.spec.mjs'), source);
  const command = [join(modules, '@playwright/test/cli.js'), 'test', '--reporter=line'];
  const { code, stdout, stderr } = await run(process.execPath, command, {
    cwd: folder,
    env: { ...process.env, ...env },
  });
  return { passed: code === 0, output: stdout + stderr };
}
