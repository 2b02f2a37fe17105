// Images that failed to load, or that are drawn in another shape than their own.

import { scrub } from '../privacy/redact.js';
import { is } from '../read/dom.js';
import { labelOf } from '../read/label.js';
import { type Finding, RANKS } from './finding.js';
import { type Drawn, likenessOf, type Survey } from './survey.js';

const MOST_STRETCH = 1.1;
/** A smaller one is a spacer, or stands in until the real one has loaded. */
const SMALLEST = 16;
/** It keeps its shape by itself. */
const SVG = /\.svg(\?|#|$)|^data:image\/svg/;

function contentSizeOf({ style }: Drawn): [width: number, height: number] {
  const sumOf = (...names: string[]): number =>
    style.boxSizing === 'border-box'
      ? names.reduce(
          (sum, side) =>
            sum +
            parseFloat(style.getPropertyValue(`padding-${side}`)) +
            parseFloat(style.getPropertyValue(`border-${side}-width`)),
          0,
        )
      : 0;
  return [parseFloat(style.width) - sumOf('left', 'right'), parseFloat(style.height) - sumOf('top', 'bottom')];
}

async function faultOf(drawn: Drawn, image: HTMLImageElement): Promise<Finding[]> {
  const { complete, naturalWidth, naturalHeight } = image;
  const url = image.currentSrc || image.src;
  if (!complete || !url) return [];
  const common = { element: image, likeness: likenessOf(drawn) };
  if (!naturalWidth) {
    const path = scrub(url.replace(location.origin, ''), 120);
    const message = (): string => `${labelOf(image)} did not load: ${path}`;
    // An SVG with no size of its own has no width either.
    return image.decode().then(
      () => [],
      () => [{ ...common, kind: 'broken-image', rank: RANKS.serious, message }],
    );
  }
  const [width, height] = contentSizeOf(drawn);
  const stretch = width / height / (naturalWidth / naturalHeight);
  const isFine =
    Math.min(width, height, naturalWidth, naturalHeight) < SMALLEST ||
    drawn.style.objectFit !== 'fill' ||
    SVG.test(url);
  if (isFine || !(Math.max(stretch, 1 / stretch) > MOST_STRETCH)) return [];
  const message = (): string =>
    `${labelOf(image)} is drawn ${Math.round(width)} by ${Math.round(height)}, but its own shape is ${naturalWidth} by ${naturalHeight}. object-fit would keep that`;
  const suspects: Finding['suspects'] = [
    [image, /^(max-)?height$/],
    [image, /^(max-)?width$/],
  ];
  return [{ ...common, kind: 'stretched-image', rank: RANKS.moderate, suspects, message }];
}

export async function findImageFaults({ all }: Survey): Promise<Finding[]> {
  const each = all.map(async (drawn) =>
    drawn.isSeen && drawn.isInScope && is(drawn.element, 'img') ? faultOf(drawn, drawn.element) : [],
  );
  return (await Promise.all(each)).flat();
}
