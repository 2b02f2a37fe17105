import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

/** The folder in the user's home where `wu-mcp-server init` keeps its files. docs/setup.md gives the format. */
export const STORE = '.wu-mcp';

/** What a page needs to log in. */
export interface Credentials {
  url: string;
  token: string;
}

/** Reads what `init` stored for the nearest project at or above `start`, or throws the cause and the remedy. */
export function readCredentials(start: string): Credentials {
  const { stored } = findProject(start);
  const port = read(join(stored, 'project.json'), (text) => {
    const { port } = JSON.parse(text) as { port: number };
    return Number.isInteger(port) && port > 0 && port < 65536 ? port : undefined;
  });
  // Not localhost, which may mean [::1], where another program could listen on the same port.
  const url = `ws://127.0.0.1:${port}`;
  return { url, token: read(join(stored, 'token'), (text) => (Buffer.byteLength(text) < 16 ? undefined : text)) };
}

/** The names that `init --allow-host` stored. Why a project cannot be read is for `readCredentials` to say. */
export function readHosts(start: string): string[] {
  try {
    const { hosts } = read(
      join(findProject(start).stored, 'project.json'),
      (text) => JSON.parse(text) as { hosts?: unknown },
    );
    return Array.isArray(hosts) ? hosts.map((host) => String(host).trim().toLowerCase()) : [];
  } catch {
    return [];
  }
}

/** The folder where `init` was run, in which the agent works. Before that, `start`. */
export function projectFolderOf(start: string): string {
  try {
    return findProject(start).folder;
  } catch {
    return realpathSync.native(start);
  }
}

/** The variables with which a relay serves the project. Throws as `readCredentials` does. */
export function storedVariables(start: string): Record<string, string> {
  const [{ folder, stored }, hosts] = [findProject(start), readHosts(start).join()];
  return {
    ...(hosts && { WU_MCP_ALLOW_HOSTS: hosts }),
    WU_MCP_FILES: folder,
    WU_MCP_PORT: new URL(readCredentials(start).url).port,
    WU_MCP_PROFILE: 'agent',
    WU_MCP_TOKEN_FILE: join(stored, 'token'),
  };
}

export const storedFolderOf = (folder: string): string =>
  join(homedir(), STORE, 'projects', createHash('sha256').update(folder).digest('hex').slice(0, 16));

function findProject(start: string): { folder: string; stored: string } {
  for (let folder = realpathSync.native(start); ; folder = dirname(folder)) {
    const stored = storedFolderOf(folder);
    if (existsSync(join(stored, 'project.json'))) return { folder, stored };
    // A worktree kept inside its checkout must not get the checkout's token.
    if (existsSync(join(folder, '.git')) || folder === dirname(folder)) {
      throw new Error(
        `${start} is not set up. Run \`wu-mcp-server init\` there and reload the page, ` +
          'or name the folder where you ran it in the `project` option.',
      );
    }
  }
}

function read<T>(path: string, parse: (text: string) => T | undefined): T {
  try {
    const value = parse(readFileSync(path, 'utf8').trim());
    if (value) return value;
  } catch {
    // Reported below, in words that cannot quote the file.
  }
  throw new Error(`${path} is missing or damaged. Delete it and run \`wu-mcp-server init\` in the project.`);
}
