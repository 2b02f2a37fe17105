import { clock } from '../base/native-clock.js';
import { patchNative } from '../base/patch.js';
import type { Work } from './work.js';

/** Whatever is drawn anew goes through one of these. */
const DRAWING = 'clearRect fillRect fill stroke fillText drawImage putImageData clear drawArrays drawElements';

/** Returns the canvases that the act draws on, which grow in number until `stop`. */
export function noteDrawing(work: Work, target: Element | undefined, stop: AbortSignal): Set<Element> {
  const drawn = new Set<Element>();
  const note = (proceed: () => unknown, _args: unknown[], self: unknown): unknown => {
    const { canvas } = self as CanvasRenderingContext2D;
    // A loop that never stops draws the act's effect too, but only on the target is that likely.
    if (canvas instanceof Element && (canvas === target || work.causeNow() === 'act')) {
      if (!drawn.has(canvas)) work.effects++;
      drawn.add(canvas);
      work.lastShown = clock.now();
    }
    return proceed();
  };
  for (const context of [CanvasRenderingContext2D, window.WebGLRenderingContext, window.WebGL2RenderingContext])
    for (const method of DRAWING.split(' '))
      patchNative(context?.prototype as unknown as Record<string, unknown> | undefined, method, stop, note);
  return drawn;
}
