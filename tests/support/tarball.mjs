import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { bridgeDist, bridgeRoot, built } from './paths.mjs';

/** The tarball with the relay inside, as `bridge/pack` leaves it. */
export function fullTarball() {
  const { name, version } = JSON.parse(readFileSync(join(bridgeRoot, 'package.json'), 'utf8'));
  return built(join(bridgeRoot, `${name}-${version}.tgz`), 'bridge/pack');
}

/** Packs the bridge, with no relay, into `directory` and returns the tarball's path. It does not rebuild: other tests are reading dist. */
export async function packBridge(directory) {
  bridgeDist();
  const args = ['pack', '--ignore-scripts', '--silent', '--pack-destination', directory];
  const { stdout } = await promisify(execFile)('npm', args, { cwd: bridgeRoot });
  return join(directory, stdout.trim());
}
