import { act } from '../act/act.js';
import { quote } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import { refuse } from '../base/util.js';
import { scrub } from '../privacy/redact.js';
import { FRAME, pause } from '../watch/clock.js';

/** Going back is asked of the browser, which answers in its own time. */
const LONGEST_START = 2000;

interface Navigation {
  canGoBack: boolean;
  canGoForward: boolean;
}

function ownUrl(written: string): URL {
  const text = written.trim();
  const whole = text.startsWith(location.host) ? `${location.protocol}//${text}` : text;
  const url = URL.canParse(whole, location.href) ? new URL(whole, location.href) : undefined;
  // A blob: URL has the page's origin too.
  if (url?.origin === location.origin && url.protocol === location.protocol && !url.username && !url.password)
    return url;
  throw refuse(
    `wu_goto opens only URLs of the page's own origin, ${location.origin}, and ${quote(scrub(text, 200))} is not one`,
  );
}

/** The Navigation API knows the entries of this origin. Without it, only how we came here tells of the one before. */
function hasEntry(direction: 'back' | 'forward'): boolean {
  const { navigation } = window as { navigation?: Navigation };
  if (navigation) return direction === 'back' ? navigation.canGoBack : navigation.canGoForward;
  const [loaded] = performance.getEntriesByType('navigation');
  return (
    history.length > 1 &&
    (direction === 'forward' || document.referrer.startsWith(`${location.origin}/`) || loaded?.name !== location.href)
  );
}

async function awaitStart(go: () => void, signal: AbortSignal): Promise<boolean> {
  const listening = new AbortController();
  const [from, deadline] = [location.href, clock.now() + LONGEST_START];
  let hasStarted = false;
  const started = new Promise<void>((resolve) => {
    const note = (): void => resolve(void (hasStarted = true));
    for (const type of ['beforeunload', 'popstate']) addEventListener(type, note, { signal: listening.signal });
  });
  try {
    go();
    while (!hasStarted && location.href === from && clock.now() < deadline)
      await Promise.race([started, pause(FRAME)]).then(() => signal.throwIfAborted());
    return hasStarted || location.href !== from;
  } finally {
    listening.abort();
  }
}

const NOT_MOVED = 'The page did not move. The app may have stopped that, or there is nowhere to go';

export async function visit(url: string, signal: AbortSignal): Promise<void> {
  const next = ownUrl(url);
  // To the place on the page where it already is.
  if (next.hash && next.href === location.href) location.assign(next);
  else if (!(await awaitStart(() => location.assign(next), signal))) throw refuse(NOT_MOVED);
}

export const goto = act({
  needs: 'navigate',
  args: { url: 'name?', history: 'name?' },
  aim({ url, history: move }) {
    if (!url === !move) throw refuse('Give "url" or "history"');
    if (move && !/^(back|forward|reload)$/.test(move)) throw refuse('"history" must be back, forward or reload');
    if (url) ownUrl(url);
    return undefined;
  },
  async gesture(_target, { url, history: move }, { signal }) {
    if ((move === 'back' || move === 'forward') && !hasEntry(move))
      throw refuse(`There is no page of this app to go ${move} to`);
    const go = (): void => (move === 'reload' ? location.reload() : history.go(move === 'back' ? -1 : 1));
    if (url) await visit(url, signal);
    else if (!(await awaitStart(go, signal))) throw refuse(NOT_MOVED);
    return { url: () => scrub(location.href, 300) };
  },
});
