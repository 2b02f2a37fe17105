// Gives this tab's cookies and storage to the dev server, for `wu_open`. Only the relay sends this, and it gets a ticket.

import { ours } from '../base/authorship.js';
import { LOGIN_PATH, type LoginPart, type LoginReceipt } from '../base/dev-paths.js';
import { LOGIN_URL, shared } from '../base/shared.js';
import { messageOf, refuse } from '../base/util.js';
import type { Page } from '../page/page.js';
import { tool } from '../page/tool.js';
import { entriesOf } from '../storage/web-storage.js';

const MOST_PATHS = 40;
const DEEPEST = 3;
const PATIENCE = 10_000;

/** A request brings only the cookies of its own path. These are the paths that the app has used, the shortest first. */
function pathsInUse({ network }: Page): string[] {
  const urls = [location.href, ...network.ring.entries.map(({ url }) => url)];
  const parsed = urls.filter((url) => URL.canParse(url, location.href)).map((url) => new URL(url, location.href));
  const own = parsed.filter(({ origin }) => origin === location.origin);
  const steps = own.map(({ pathname }) => pathname.split('/').filter(Boolean));
  const atDepth = (depth: number): string[] => steps.map((all) => ['', ...all.slice(0, depth)].join('/'));
  return [...new Set(Array.from({ length: DEEPEST + 1 }, (_, depth) => atDepth(depth)).flat())].slice(0, MOST_PATHS);
}

export const lend_login = tool({
  needs: 'copyLogin',
  leavesMeanwhile: true,
  async run(_args, { page }) {
    async function post(url: string, part: LoginPart): Promise<LoginReceipt> {
      const response = await page.network.fetch(new URL(url, location.origin), {
        method: 'POST',
        body: JSON.stringify(part),
        credentials: 'include',
        referrerPolicy: 'strict-origin',
        signal: AbortSignal.timeout(PATIENCE),
      });
      const answer = (await response.json()) as LoginReceipt & { error?: string };
      if (answer.error) throw new Error(answer.error);
      return answer;
    }

    const url = shared[LOGIN_URL];
    if (!url) throw refuse("The person's tab was not connected by our dev server, so its login cannot be copied");
    try {
      const storage = { local: entriesOf(localStorage), session: entriesOf(sessionStorage) };
      const { ticket, cookieBase } = await post(url, { storage, scriptCookies: document.cookie });
      if (!cookieBase) throw new Error('another program has its port on [::1]');
      for (const path of pathsInUse(page)) await post(`${cookieBase}${path}/${LOGIN_PATH}`, { ticket });
      return { ticket, origin: ours(location.origin) };
    } catch (error) {
      const cause = messageOf(error);
      throw new Error(
        `The login did not reach the dev server (${cause}). Call wu_open with visible:true to log in there`,
        { cause: error },
      );
    }
  },
});
