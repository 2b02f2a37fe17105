// The browser's own picture of an opened page, with the secrets painted over.

import { mask, REDACTED } from '../base/mask.js';
import type { OwnBrowser } from '../base/own-browser.js';
import type { Secrets } from '../privacy/secrets.js';
import { boxOf, documentOf, is, isText, viewOf } from '../read/dom.js';
import { inTopDocument, isTouchScreen } from '../read/screen.js';
import { childrenOf, isVisible, nearElements } from '../read/tree.js';

const DOT = { radius: 2.5, step: 9 };

/** The boxes of the part of a text that `mask` changes. */
function secretPartOf(text: Text): DOMRect[] {
  const [{ data }, masked] = [text, mask(text.data)];
  if (masked === data) return [];
  const range = documentOf(text).createRange();
  range.setStart(text, Math.min(masked.indexOf(REDACTED), data.length));
  range.setEnd(text, data.length - (masked.length - masked.lastIndexOf(REDACTED) - REDACTED.length));
  return [...range.getClientRects()];
}

/** A password field that shows its text, and each place to which the app has copied a password. */
function secretBoxes(secrets: Secrets): DOMRect[] {
  const elements = nearElements();
  const fields = elements.filter((element) => is(element, 'input') || is(element, 'textarea'));
  const passwords = fields.filter(secrets.isPassword);
  const shown = fields.filter((field) => {
    const { type, value } = field;
    return type !== 'password' && value && (passwords.includes(field) || mask(value) !== value) && isVisible(field);
  });
  const inText = (element: Element): DOMRect[] =>
    [...childrenOf(element)]
      .filter(isText)
      .flatMap(secretPartOf)
      .map((box) => inTopDocument(box, viewOf(element)));
  return [...shown.map((field) => inTopDocument(boxOf(field), viewOf(field))), ...elements.flatMap(inText)];
}

function paintDots(context: CanvasRenderingContext2D, { x, y, width, height }: DOMRect): void {
  context.fillStyle = '#eee';
  // A letter may reach a little beyond its box.
  context.fillRect(x - 2, y - 2, width + 4, height + 4);
  context.fillStyle = '#333';
  for (let along = DOT.step; along < Math.min(width, DOT.step * 9); along += DOT.step) {
    context.beginPath();
    context.arc(x + along, y + height / 2, DOT.radius, 0, 2 * Math.PI);
    context.fill();
  }
}

/** Whether a box around it hides a part of it. The window's edge does not count. */
function isClipped(element: Element): Promise<boolean> {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(
      ([entry]) => {
        observer.disconnect();
        resolve((entry?.intersectionRatio ?? 0) < 0.99);
      },
      { root: document, rootMargin: '1000000px' },
    );
    observer.observe(element);
  });
}

/** Gives nothing for an element that the browser cannot show whole. */
export async function photograph(
  browser: OwnBrowser,
  target: Element | undefined,
  longestSide: number,
  secrets: Secrets,
): Promise<HTMLCanvasElement | undefined> {
  if (window !== top || (target && (documentOf(target) !== document || (await isClipped(target))))) return undefined;
  const { offsetLeft = 0, offsetTop = 0, scale: zoom = 1 } = visualViewport ?? {};
  const screenBox = new DOMRect(offsetLeft, offsetTop, screen.width / zoom, screen.height / zoom);
  const wanted = target ? boxOf(target) : screenBox;
  const { x, y, width, height, right, bottom } = wanted;
  const isOnScreen = x >= screenBox.x && y >= screenBox.y && right <= screenBox.right && bottom <= screenBox.bottom;
  // The browser would end its touch screen to look beyond it.
  if (!isOnScreen && isTouchScreen()) return undefined;
  const scale = Math.min(target ? 1 : zoom, longestSide / Math.max(width, height));
  // The app can notice a clip, for which its window is resized for a moment.
  const clip = { x: x + scrollX, y: y + scrollY, width, height, scale: scale / devicePixelRatio };
  const before = secretBoxes(secrets);
  const { data } = (await browser.ask('Page.captureScreenshot', {
    optimizeForSpeed: true,
    ...(!isOnScreen && { clip, captureBeyondViewport: true }),
  })) as { data: string };
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]));

  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, Math.round(width * scale));
  canvas.height = Math.max(1, Math.round(height * scale));
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  context.setTransform(scale, 0, 0, scale, -x * scale, -y * scale);
  const taken = isOnScreen ? screenBox : wanted;
  context.drawImage(image, taken.x, taken.y, taken.width, taken.height);
  image.close();
  for (const box of [...before, ...secretBoxes(secrets)]) paintDots(context, box);
  return canvas;
}
