import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';

/** By Node's name for each platform. The Linux ones ask no more than glibc 2.17. */
const TARGETS = {
  'linux-x64': 'x86_64-unknown-linux-gnu.2.17',
  'linux-arm64': 'aarch64-unknown-linux-gnu.2.17',
  'darwin-x64': 'x86_64-apple-darwin',
  'darwin-arm64': 'aarch64-apple-darwin',
  'win32-x64': 'x86_64-pc-windows-gnu',
};

const output = (program: string, ...args: string[]): string =>
  execFileSync(program, args, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: 1 << 28,
    shell: process.platform === 'win32' && program === 'npm',
  }).trim();
const works = (program: string, ...args: string[]): boolean => spawnSync(program, args).status === 0;

/** Builds the relay, and returns its path. */
function buildRelay(program: string, command: string, ...args: string[]): string {
  const common = ['--release', '--locked', '--manifest-path=../Cargo.toml', '--package=wu-mcp-std'];
  const messages = output(program, command, ...common, '--message-format=json-render-diagnostics', ...args).split('\n');
  const paths = messages.map((line) => (JSON.parse(line) as { executable?: string }).executable);
  return paths.findLast(Boolean) as string;
}

/** A dependency names two of macOS's libraries and uses neither. Away from a Mac, empty descriptions stand in for them. */
function linkingFor(target: string): string[] {
  const bin = '--bin=wu-mcp-server';
  if (!target.includes('apple') || process.platform === 'darwin') return [bin];
  const folder = resolve(process.env.CARGO_TARGET_DIR ?? '../target', 'macos-stubs');
  mkdirSync(join(folder, 'Foundation.framework'), { recursive: true });
  for (const [file, library] of Object.entries({
    'libobjc.tbd': '/usr/lib/libobjc.A.dylib',
    'Foundation.framework/Foundation.tbd': '/System/Library/Frameworks/Foundation.framework/Versions/C/Foundation',
  })) {
    const fields = `tbd-version: 4\ntargets: [ x86_64-macos, arm64-macos ]\ninstall-name: '${library}'`;
    writeFileSync(join(folder, file), `--- !tapi-tbd\n${fields}\n...\n`);
  }
  return [bin, '--', `-L${folder}`, `-Clink-arg=-F${folder}`];
}

function missingFor(target: string): string | undefined {
  const triple = target.replace(/\..*/, '');
  const hasStd = existsSync(output('rustc', '--print', 'target-libdir', '--target', triple));
  const hasZig = works('zig', 'version') || works('python3', '-m', 'ziglang', 'version');
  const needs = [
    !hasStd && `Rust's library for it (rustup target add ${triple})`,
    !(hasZig && works('cargo-zigbuild', '--version')) && 'a linker (pip install cargo-zigbuild ziglang)',
  ];
  return needs.filter(Boolean).join(' and ') || undefined;
}

const args = process.argv.slice(2);
if (args.some((arg) => arg !== '--all')) {
  console.error('Usage: bridge/pack [--all]');
  process.exit(2);
}

const relays = new Map<string, string>();
const lacks: string[] = [];
for (const [platform, target] of args.length ? Object.entries(TARGETS) : []) {
  try {
    const missing = missingFor(target);
    if (missing) lacks.push(`${platform} needs ${missing}.`);
    else relays.set(platform, buildRelay('cargo-zigbuild', 'rustc', `--target=${target}`, ...linkingFor(target)));
  } catch {
    lacks.push(`${platform} did not build; the cause is above.`);
  }
}
const here = `${process.platform}-${process.arch}`;
if (!relays.has(here)) relays.set(here, buildRelay('cargo', 'build'));
output('npm', 'run', '--silent', 'build');

// Put together elsewhere, so that a plain `npm pack` never picks up an old binary.
const stage = mkdtempSync(join(tmpdir(), 'wu-mcp-pack-'));
try {
  const { files } = JSON.parse(readFileSync('package.json', 'utf8')) as { files: string[] };
  for (const name of ['package.json', 'README.md', ...files.filter((name) => name !== 'native')])
    cpSync(name, join(stage, name), { recursive: true });
  for (const [platform, relay] of relays) {
    const path = join(stage, 'native', platform, basename(relay));
    cpSync(relay, path);
    chmodSync(path, 0o755);
  }
  const tarball = output('npm', 'pack', '--silent', '--ignore-scripts', stage);
  for (const line of lacks) console.error(line);
  console.error(`The package has the relay for ${[...relays.keys()].join(', ')}.`);
  console.log(resolve(tarball));
} finally {
  rmSync(stage, { recursive: true });
}
