import { scrub } from '../privacy/redact.js';
import { tagOf } from './dom.js';
import { innerRootOf, isDevOverlay, isVisible, wholePage } from './tree.js';

const LONGEST = 500;

function textOf(overlay: Element): string {
  const root = innerRootOf(overlay) ?? overlay;
  const dialog = root.querySelector('[role=dialog],[role=alertdialog]');
  // One that is not named for errors is a toolbar, which is always there and opens a dialog for an error.
  if (!/overlay|iframe/.test(tagOf(overlay)) && !dialog) return '';
  const parts = dialog ? [dialog] : [...((root as Document).body ?? root).children];
  return parts
    .filter(isVisible)
    .map((part) => (part as HTMLElement).innerText ?? '')
    .join('\n');
}

/** What a dev server's error overlay says, without the stack of the server's own code. */
export function buildError(): string | undefined {
  const tops = [...document.documentElement.children, ...wholePage().children];
  const overlays = tops
    .flatMap((top) => (tagOf(top) === 'script' ? [...top.children] : [top]))
    .filter((top) => isDevOverlay(top));
  const lines = overlays.flatMap((overlay) => textOf(overlay).split('\n'));
  const stack = lines.findIndex((line) => /^\s*at .*:\d+/.test(line));
  const text = lines
    .slice(0, stack > 0 ? stack : undefined)
    .filter((line) => line.trim())
    .join('\n');
  return scrub(text, LONGEST) || undefined;
}
