import { createContext, domToCanvas, type Options } from 'modern-screenshot';
import { mask } from '../base/mask.js';
import type { Secrets } from '../privacy/secrets.js';
import { is, isElement, viewOf } from '../read/dom.js';
import { lineage, nearElements, parentOf } from '../read/tree.js';
import { markLiveState, restoreLiveState } from './live-state.js';
import { LongLists } from './long-lists.js';
import { flattenSlots } from './slots.js';
import { usedStyles } from './used-styles.js';

/** How long an image or a font may keep the picture waiting. */
const RESOURCE_TIMEOUT = 3000;
/** Copying styles takes about a millisecond for each element, during which the page stands still. */
const MOST_ELEMENTS = 10_000;

/** The picture is drawn from a data: image. Where a policy forbids those, the library would return a blank one. */
function demandDataImages(): Promise<void> {
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.onload = () => resolve();
    image.onerror = () =>
      reject(new Error("The page's Content-Security-Policy must allow img-src data: for a screenshot"));
    image.src = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>')}`;
  });
}

/** The colour behind an element, which its own picture would otherwise lack. */
function backdropOf(element: Element): string {
  const colours = [...lineage(element), document.body].map((one) => getComputedStyle(one).backgroundColor);
  const isDark = getComputedStyle(element).colorScheme === 'dark';
  return colours.find((colour) => !/^(rgba|transparent)|\//.test(colour)) ?? (isDark ? '#121212' : '#fff');
}

/** Leaves out what is off the screen, keeping just enough empty boxes to hold the rest in its place. */
function onScreenOnly(elements: Element[], lists: LongLists): (node: Node) => boolean {
  const showing = new Set<Element | null>();
  const below = new Set<Element>();
  for (const element of elements) {
    const { top, bottom, width, height } = element.getBoundingClientRect();
    if (top > viewOf(element).innerHeight) below.add(element);
    else if (bottom >= 0 && (width || height)) {
      for (let one: Element | null = element; one && !showing.has(one); one = parentOf(one)) showing.add(one);
    }
  }
  return (node) => {
    if (isElement(node) && lists.isLeftOut(node)) return false;
    if (!isElement(node) || showing.has(node) || lists.restyled.has(node) || node.closest('svg,select')) return true;
    const parent = parentOf(node);
    return !below.has(node) && (!parent || showing.has(parent) || getComputedStyle(parent).display === 'inline');
  };
}

type Styles = Map<string, string>;

/** Each tag's default styles, which the library would measure for every picture. It edits them, so it gets copies. */
class TagStyles extends Map<string, Styles> {
  static readonly #measured = new Map<string, Styles>();

  constructor() {
    super();
    for (const [tag, styles] of TagStyles.#measured) super.set(tag, new Map(styles));
  }

  override set(tag: string, styles: Styles): this {
    TagStyles.#measured.set(tag, new Map(styles));
    return super.set(tag, styles);
  }
}

/** Slots are changed only for the copying, after the wait for images, so that the app's own code does not meet them. */
async function draw(root: Element, options: Options, elements: Element[]): Promise<HTMLCanvasElement> {
  const context = await createContext(root, { ...options, autoDestruct: true });
  context.defaultComputedStyles = new TagStyles();
  const restoreSlots = flattenSlots(elements);
  context.onCloneNode = restoreSlots;
  let hasFailed = false;
  // The library draws the whole picture as one last image. It would give that up in silence, as it does a resource.
  context.onCreateForeignObjectSvg = () => {
    context.timeout = 0;
    context.log.warn = (message: unknown) =>
      void (hasFailed ||= /^Failed (image load|to drawImage)/.test(String(message)));
  };
  const canvas = await domToCanvas(context).finally(restoreSlots);
  if (hasFailed) throw new Error('The browser could not draw the picture. Give a selector for a smaller part');
  return canvas;
}

/** Draws an element or, without one, what the window shows now. */
export async function render(
  target: Element | undefined,
  longestSide: number,
  secrets: Secrets,
): Promise<HTMLCanvasElement> {
  await demandDataImages();
  const root = target ?? document.documentElement;
  const { width, height } = target?.getBoundingClientRect() ?? { width: innerWidth, height: innerHeight };
  const lists = new LongLists();
  const elements = nearElements(target ? () => undefined : lists.narrowing);
  for (const element of elements) if (is(element, 'input')) secrets.isPassword(element);
  const filter = target ? undefined : onScreenOnly(elements, lists);
  const count = target ? target.querySelectorAll('*').length : 0;
  if (count > MOST_ELEMENTS)
    throw new Error(`That is ${count} elements, and a screenshot takes at most ${MOST_ELEMENTS}. Choose a part`);

  const scale = Math.min(1, longestSide / Math.max(width, height));
  const { position, display } = getComputedStyle(root);
  // As it did while it was out of the flow, or was a document's root.
  const holdsMargins = /absolute|fixed/.test(position)
    ? { contain: 'layout' }
    : !target && display === 'block' && { display: 'flow-root' };
  const options: Options = {
    width: Math.max(width, 1 / scale),
    height: Math.max(height, 1 / scale),
    scale,
    backgroundColor: backdropOf(root),
    timeout: RESOURCE_TIMEOUT,
    // Where the element lies in the page must not move it in its own picture.
    style: { margin: '0', position: 'relative', inset: 'auto', transform: 'none', translate: 'none', ...holdsMargins },
    filter,
    includeStyleProperties: usedStyles(elements),
    onCloneEachNode: (copy) => restoreLiveState(copy, mask),
  };
  const unmark = markLiveState(elements, !target, lists.restyled);
  return draw(root, options, elements).finally(unmark);
}
