// `init` where no native relay runs. It stores what the dev server must read, and prints the rest for the user to add.

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { storedFolderOf, storedVariables } from '../dev/project.js';
import { ConfigError } from '../server/config.js';
import { editConfig } from './edit/edit.js';

const PORTS = { first: 20000, count: 4000 };
/** A framework's own config comes before that of the Vite inside it. */
const KINDS = ['astro', 'nuxt', 'next', 'vite'];
const TOOLS_FOR_WU = 'wu_list_apps,wu_mount_app,wu_unmount_app,wu_navigate,wu_emit_event,wu_list_events';

const usesWu = (root: string): boolean =>
  existsSync(join(root, 'package.json')) && /"wu-framework"\s*:/.test(readFileSync(join(root, 'package.json'), 'utf8'));

function portIn(stored: string): unknown {
  try {
    return (JSON.parse(readFileSync(join(stored, 'project.json'), 'utf8')) as { port?: unknown }).port;
  } catch {
    return undefined;
  }
}

async function freePort(projects: string): Promise<number> {
  const taken = new Set(readdirSync(projects).map((name) => portIn(join(projects, name))));
  const offset = randomBytes(2).readUInt16BE();
  for (let step = 0; step < PORTS.count; step++) {
    const port = PORTS.first + ((offset + step) % PORTS.count);
    if (taken.has(port)) continue;
    const probe = createServer().listen(port, '127.0.0.1');
    if (await once(probe, 'listening').catch(() => false)) return probe.close() && port;
  }
  throw new Error(`no port from ${PORTS.first} on is free. Delete the projects that are gone from ${projects}.`);
}

/** Writes only what is missing, in the format that docs/setup.md promises. */
async function store(root: string): Promise<void> {
  const stored = storedFolderOf(root);
  mkdirSync(stored, { recursive: true, mode: 0o700 });
  const create = (name: string, text: string): void =>
    writeFileSync(join(stored, name), `${text}\n`, { mode: 0o600, flag: 'wx' });
  if (!existsSync(join(stored, 'token'))) create('token', randomBytes(32).toString('hex'));
  if (!existsSync(join(stored, 'project.json')))
    create('project.json', JSON.stringify({ path: root, port: await freePort(dirname(stored)) }, null, 2));
}

function adviceOnConfig(root: string): string {
  const names = readdirSync(root);
  for (const kind of KINDS) {
    const name = names.find((one) => new RegExp(`^${kind}\\.config\\.[cm]?[jt]s$`).test(one));
    if (!name) continue;
    const outcome = editConfig(kind, name, readFileSync(join(root, name), 'utf8'));
    if ('cause' in outcome)
      return `Add the plugin to ${name} as the manual's page on frameworks shows: ${outcome.cause}.`;
    const doubt = outcome.doubt ? `\nIt may have no effect: ${outcome.doubt}` : '';
    return ('text' in outcome ? `Make ${name} read:\n\n${outcome.text}` : `${name} has the plugin.`) + doubt;
  }
  return 'This folder has no config of Vite, Astro, Nuxt or Next. For any other dev server, run `npx wu-mcp-server script ORIGIN`.';
}

export async function init(args: string[], cause: string): Promise<number> {
  if (args.some((arg) => arg !== '--no-edit'))
    throw new ConfigError(`\`init\` takes no options here, since ${cause}. Run it alone, and it prints what to add.`);
  const root = realpathSync.native('.');
  if (root === realpathSync.native(homedir()) || root === dirname(root))
    throw new Error("this is no project's folder. Run `init` in your app's.");
  await store(root);
  const launcher = fileURLToPath(new URL('launcher.js', import.meta.url));
  const env = { ...storedVariables(root), ...(!usesWu(root) && { WU_MCP_OMIT: TOOLS_FOR_WU }) };
  const entry = { type: 'stdio', command: process.execPath, args: [launcher], env };
  console.log(`The relay will run on Node, since ${cause}. A token and a port are stored, and no file of yours was edited.

1. Add this entry to your MCP client's servers. For Claude Code, those are in .mcp.json.

${JSON.stringify({ mcpServers: { wu: entry } }, null, 2)}

2. ${adviceOnConfig(root)}`);
  return 0;
}
