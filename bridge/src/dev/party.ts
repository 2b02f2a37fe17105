// The dev server as a party on the link. This is a bundle of its own, and the browser's code another.

import { type Fields, isRecord } from '../base/util.js';
import type { Site } from '../browser/address.js';
import type { Browsers } from '../browser/browsers.js';
import { removeAbandonedProfiles } from '../browser/profiles.js';
import { denial, denialWithRemedy } from '../host/permissions.js';
import type { Permissions } from '../types.js';
import type { ServerLog } from './log/server-log.js';
import type { Logins } from './logins.js';
import { keepLinked } from './relay-link.js';

export interface DevServer {
  project: string;
  permissions: Permissions;
  logins: Logins;
  /** Absent without `readServerLog`, and where the app's server is another process. */
  log?: ServerLog;
  site(this: void): Site;
  /** What keeps pages from connecting. */
  trouble(this: void): string | undefined;
  stop: AbortSignal;
}

const MOST_SERVER_ERRORS = 3;
const NO_FLAG = `${denial('readServerLog')}. Set permissions: { readServerLog: true } in wuMcp() in the dev server's config`;
const OUT_OF_REACH =
  "The app's server is another process than `wu-mcp-server script`, so its log is out of reach. See its terminal";

/** Gives what to call when the site or the trouble may have changed. */
export function joinLink({ project, permissions, logins, log, site, trouble, stop }: DevServer): () => void {
  let loading: Promise<Browsers> | undefined;
  let browsers: Browsers | undefined;
  let lastSaid = '';

  function describe(): void {
    const troubles = [trouble(), ...(browsers?.troubles() ?? [])].join(' ').trim();
    const frame = { type: 'dev_server', urls: site().urls, trouble: troubles || undefined, closed: browsers?.closed };
    if (lastSaid !== (lastSaid = JSON.stringify(frame))) send(frame);
  }

  async function open(params: Fields, signal: AbortSignal): Promise<Fields> {
    const login = logins.take(params.$ticket);
    if (!permissions.navigate) throw new Error(denialWithRemedy('navigate'));
    if (params.$ticket !== undefined && !login)
      throw new Error("The person's tab is another dev server's, so its login cannot be copied. Leave out `login`");
    loading ??= import('../browser/browsers.js').then(
      ({ Browsers }) => (browsers = new Browsers({ site, trouble, onChange: describe })),
    );
    const since = Date.now();
    const result = await (await loading).open(params, login, signal);
    const { $otherwise: failure, $follow } = result;
    if ($follow || !isRecord(failure) || !failure.error) return result;
    return { ...result, $otherwise: { ...failure, serverErrors: await errorsSince(since) } };
  }

  async function errorsSince(time: number): Promise<string[] | undefined> {
    const headlines = new Set((await log?.errorsSince(time))?.map(({ headline }) => headline));
    return headlines.size ? [...headlines].slice(0, MOST_SERVER_ERRORS) : undefined;
  }

  /** For an act whose new document has no bridge, as a bare 500 has none. */
  async function explain({ result, since }: Fields): Promise<Fields> {
    const serverErrors = await errorsSince(Number(since));
    if (!serverErrors || !isRecord(result)) return {};
    return { $otherwise: { ...result, changes: { ...(result.changes as Fields), serverErrors } } };
  }

  function readLog(params: Fields): Promise<Fields> {
    if (!log) throw new Error(permissions.readServerLog === true ? OUT_OF_REACH : NO_FLAG);
    return log.read(params);
  }
  const commands = new Map(Object.entries({ open, explain, console: readLog }));

  const send = keepLinked(
    project,
    {
      onLinked() {
        lastSaid = '';
        describe();
        browsers?.announceRelay();
      },
      run: async (command, params, signal) => commands.get(command)?.(params, signal),
    },
    stop,
  );
  stop.addEventListener('abort', () => void browsers?.stop());
  void removeAbandonedProfiles();
  return describe;
}
