import { clip, quote } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import { refuse } from '../base/util.js';
import { waitForEdit } from '../edit/wait.js';
import { storePath } from '../host/store.js';
import type { Call } from '../page/page.js';
import { demand, tool } from '../page/tool.js';
import { sameJson } from '../privacy/serialize.js';
import { buildError } from '../read/build-error.js';
import { missing, query } from '../read/find.js';
import { ifLarge, type Narrowing, rowsThatMayShow } from '../read/near.js';
import { parseRef } from '../read/refs.js';
import { seenText } from '../read/seen-text.js';
import { isInSight } from '../read/sight.js';
import { allRoots, fold, isVisible, lineage, type Root } from '../read/tree.js';
import { ifHidden } from '../watch/hidden-tab.js';
import { waitUntil } from '../watch/wait-until.js';

const DEFAULT_TIMEOUT = 10_000;
const LONGEST_TIMEOUT = 300_000;

interface Condition {
  description: string;
  holds(wake: () => void): boolean;
  release(): void;
}

function storeCondition(path: string, equals: unknown, gone: boolean, { page: { host } }: Call): Condition {
  const dotted = storePath(path);
  let unsubscribe: (() => void) | undefined;
  return {
    description: `${clip(path, 200)} to ${gone ? 'differ from' : 'equal'} ${clip(JSON.stringify(equals), 500)}`,
    holds(wake) {
      unsubscribe ??= host.store.on(dotted, wake);
      return sameJson(host.store.get(dotted) ?? null, equals) !== gone;
    },
    release: () => unsubscribe?.(),
  };
}

const hostOf = (root: Root): Element => (root as ShadowRoot).host ?? (root as Document).defaultView?.frameElement;

function domCondition(selector: string | undefined, text: string | undefined, gone: boolean): Condition {
  const subject = [text && `the text ${quote(text, 500)}`, selector && clip(selector, 500)]
    .filter(Boolean)
    .join(' in ');
  const isShown = (element: Element): boolean =>
    text ? isVisible(element) && fold(seenText(element, narrowing)).includes(fold(text)) : isInSight(element);
  let narrowing: Narrowing | undefined;
  let observer: MutationObserver | undefined;
  return {
    description: `${subject} to ${gone ? 'go' : 'appear'}`,
    holds(wake) {
      const roots = allRoots();
      // A far row's markup does not tell what its shadow root or its frame shows.
      const hosts = roots.slice(1).flatMap((root) => lineage(hostOf(root)));
      narrowing = text ? ifLarge(rowsThatMayShow(fold(text), hosts)) : undefined;
      observer ??= new MutationObserver(wake);
      for (const root of roots)
        observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
      const elements = selector ? query(selector, roots) : [document.documentElement];
      if (selector && parseRef(selector) && !elements.length && !gone) throw missing(selector);
      return elements.some(isShown) !== gone;
    },
    release: () => observer?.disconnect(),
  };
}

export const wait_for = tool({
  // `$waited` is the time already spent in the documents before this one.
  args: {
    text: 'name?',
    selector: 'name?',
    gone: 'boolean?',
    path: 'name?',
    equals: 'any?',
    edit: 'name?',
    timeout: 'number?',
    $waited: 'number?',
  },
  async run(
    { text, selector, gone = false, path, equals, edit, timeout: wanted = DEFAULT_TIMEOUT, $waited = 0 },
    call,
  ) {
    const isMixed =
      [path, text ?? selector, edit].filter(Boolean).length !== 1 ||
      (path ? equals === undefined : equals !== undefined && equals !== null && call.isAgent);
    if (isMixed) throw refuse('Give "text" or "selector", or else "path" with "equals", or else "edit"');
    const flag = path ? 'readStore' : 'readDOM';
    demand(flag, call);

    const timeout = Math.min(wanted, LONGEST_TIMEOUT);
    if (edit) return waitForEdit(edit, timeout, $waited, call);
    const started = clock.now() - $waited;
    const condition = path ? storeCondition(path, equals, gone, call) : domCondition(selector, text, gone);
    const check = (wake: () => void): boolean => {
      demand(flag, call);
      return condition.holds(wake);
    };
    const met = await waitUntil(check, timeout, call.signal).finally(() => condition.release());
    const outcome = { met, buildError: call.page.host.allows('readDOM') ? buildError() : undefined };
    if (met) return { ...outcome, waited: Math.round(clock.now() - started) };
    throw refuse(`Timed out after ${timeout + $waited} ms waiting for ${condition.description}`, {
      ...outcome,
      ...ifHidden(),
    });
  },
});
