import { ours, theirs } from '../base/authorship.js';
import { clip } from '../base/mask.js';
import { decodeLoosely, type Fields, isRecord, refuse } from '../base/util.js';
import { tool } from '../page/tool.js';
import { redactStored } from '../privacy/bodies.js';
import { scrub } from '../privacy/redact.js';
import type { Area, Change } from '../storage/area.js';
import { cookies } from '../storage/cookies.js';
import { type Emptying, emptyOtherStores } from '../storage/other-stores.js';
import { webStorage } from '../storage/web-storage.js';

const MOST_SHOWN = 500;
const LONGEST_VALUE = 2000;
const AREAS: Record<string, Area> = {
  local: webStorage('localStorage'),
  session: webStorage('sessionStorage'),
  cookies,
};
const OUT_OF_REACH = ['HttpOnly cookies, which a login often is', 'cookies of other paths', 'service workers'];
const STALE = 'The app may still hold what it read earlier. Reload to start it from this';

const isBlocked = (error: unknown): boolean => error instanceof DOMException;

/** One that looks random is a login, whatever its name. Its value is shown decoded where that has a secret in it. */
function redactCookie(name: string, value: string): string {
  const decoded = decodeLoosely(value);
  const redacted = redactStored(name, decoded, 'near');
  return redacted === decoded ? value : redacted;
}

function itemsOf(name: string, area: Area): Fields {
  const entries = area.entries().sort(([one], [other]) => (one < other ? -1 : 1));
  const redact = name === 'cookies' ? redactCookie : redactStored;
  const shown = entries
    .slice(0, MOST_SHOWN)
    .map(([key, value]) => [scrub(key, 200), clip(value, LONGEST_VALUE, (text) => redact(key, text))]);
  return Object.fromEntries(
    entries.length > MOST_SHOWN ? [...shown, ['…', `${entries.length - MOST_SHOWN} more`]] : shown,
  ) as Fields;
}

const removalOf = (area: Area): Change[] => area.entries().map(([key]) => [key, null]);

function inEachArea<Result>(
  work: (name: string, area: Area) => Result,
  blocked: (name: string) => Result,
): [string, Result][] {
  return Object.entries(AREAS).map(([name, area]) => {
    try {
      return [name, work(name, area)];
    } catch {
      return [name, blocked(name)];
    }
  });
}

async function clearAll(): Promise<Fields> {
  const ofAreas = inEachArea<Emptying>(
    (name, area) => (area.change(removalOf(area)), { cleared: name }),
    (name) => ({ left: `${name}, which the browser refused` }),
  );
  const all = [...ofAreas.map(([, emptying]) => emptying), ...(await emptyOtherStores())];
  return {
    cleared: ours(all.flatMap(({ cleared }) => cleared ?? [])),
    notCleared: ours([...all.flatMap(({ left }) => left ?? []), ...OUT_OF_REACH]),
    note: ours(STALE),
  };
}

export const storage = tool({
  needs: 'useStorage',
  args: { area: 'name?', set: 'object?', clear: 'boolean?' },
  async run({ area: name, set, clear }) {
    if (set && !(isRecord(set) && name))
      throw refuse('"set" is an object, and needs "area": local, session or cookies');
    if (!name) {
      const outcome = clear ? await clearAll() : {};
      return {
        items: theirs(Object.fromEntries(inEachArea<unknown>(itemsOf, () => 'blocked by the browser'))),
        ...outcome,
      };
    }
    const area = Object.hasOwn(AREAS, name) ? AREAS[name] : undefined;
    if (!area) throw refuse('"area" must be local, session or cookies');
    const changes = Object.entries(set ?? {}).map(([key, value]): Change => [
      key,
      value === null || typeof value === 'string' ? value : JSON.stringify(value),
    ]);
    try {
      if (set || clear) area.change([...(clear ? removalOf(area) : []), ...changes]);
      const notCleared = clear && area === cookies ? OUT_OF_REACH.slice(0, 2) : undefined;
      return {
        items: theirs(itemsOf(name, area)),
        notCleared: ours(notCleared),
        note: ours(set || clear ? STALE : undefined),
      };
    } catch (error) {
      throw isBlocked(error)
        ? refuse("The browser blocks this page's storage. Allow the site's data, or take it out of its sandbox")
        : error;
    }
  },
});
