// The dev server as a party on the link. This is a bundle of its own, and the browser's code another.

import type { Site } from '../browser/address.js';
import type { Browsers } from '../browser/browsers.js';
import { removeAbandonedProfiles } from '../browser/profiles.js';
import { denialWithRemedy } from '../host/permissions.js';
import type { Permissions } from '../types.js';
import type { Fields } from '../util.js';
import type { Logins } from './logins.js';
import { keepLinked } from './relay-link.js';

export interface DevServer {
  project: string;
  permissions: Permissions;
  logins: Logins;
  site(this: void): Site;
  /** What keeps pages from connecting. */
  trouble(this: void): string | undefined;
  stop: AbortSignal;
}

/** Gives what to call when the site or the trouble may have changed. */
export function joinLink({ project, permissions, logins, site, trouble, stop }: DevServer): () => void {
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
    return (await loading).open(params, login, signal);
  }

  const send = keepLinked(
    project,
    {
      onLinked() {
        lastSaid = '';
        describe();
        browsers?.announceRelay();
      },
      run: async (command, params, signal) => (command === 'open' ? open(params, signal) : undefined),
    },
    stop,
  );
  stop.addEventListener('abort', () => void browsers?.stop());
  void removeAbandonedProfiles();
  return describe;
}
