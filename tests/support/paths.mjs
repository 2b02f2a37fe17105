import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repoRoot = fileURLToPath(new URL('../..', import.meta.url));
export const bridgeRoot = join(repoRoot, 'bridge');

export function built(path, command) {
  if (!existsSync(path)) throw new Error(`${path} is missing: run \`${command}\` first`);
  return path;
}

/** A relay binary: a release's for `released` or `released-2`, or else from WU_MCP_BIN_DIR or Cargo's debug directory. */
export function binaryPath(name = 'wu-mcp-server') {
  if (name.startsWith('released')) return releasedPath('target/debug/wu-mcp-server', name);
  const { WU_MCP_BIN_DIR, CARGO_TARGET_DIR } = process.env;
  const directory = WU_MCP_BIN_DIR || join(CARGO_TARGET_DIR || 'target', 'debug');
  return built(resolve(repoRoot, directory, name), 'cargo build --workspace');
}

export function bridgeDist() {
  return built(join(bridgeRoot, 'dist'), 'npm ci && npm run build in bridge/');
}

/** A file of the first release or of `released-2`, as tests/build-released leaves it. */
export const releasedPath = (path, release = 'released') =>
  built(resolve(repoRoot, process.env.CARGO_TARGET_DIR || 'target', release, path), 'tests/build-released');

/** The program that the variable `setting` names, or the first of `names` on PATH. */
export function findProgram(setting, names, debianPackage) {
  const directories = process.env.PATH.split(delimiter);
  const onPath = names.flatMap((name) => directories.map((directory) => join(directory, name)));
  const found = process.env[setting] || onPath.find(existsSync);
  if (found) return found;
  throw new Error(`${names[0]} is not on PATH: install it (apt-get install ${debianPackage}) or set ${setting}`);
}
