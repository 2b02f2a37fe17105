// The size and the preferences that an opened page sees.

import type { CDPSession } from 'puppeteer-core/internal/api/CDPSession.js';
import type { Fields } from '../base/util.js';

const DEVICES = {
  phone: { width: 390, height: 844, pixelRatio: 3, hasTouch: true },
  tablet: { width: 820, height: 1180, pixelRatio: 2, hasTouch: true },
  desktop: { width: 1280, height: 800, pixelRatio: 1, hasTouch: false },
};

export const FIRST_VIEW = { ...DEVICES.desktop, isDark: false, reducesMotion: false };

export type View = typeof FIRST_VIEW;

const side = (given: unknown, usual: number): number =>
  typeof given === 'number' ? Math.min(Math.max(Math.round(given), 200), 4000) : usual;

/** `wanted` has the arguments of `wu_open`. What they leave out stays as it is. */
export function changed(view: View, wanted: Fields): View {
  const { device, width, height, colorScheme, reducedMotion } = wanted;
  const base = { ...view, ...Object.entries(DEVICES).find(([name]) => name === device)?.[1] };
  return {
    ...base,
    width: side(width, base.width),
    height: side(height, base.height),
    isDark: colorScheme ? colorScheme === 'dark' : base.isDark,
    reducesMotion: typeof reducedMotion === 'boolean' ? reducedMotion : base.reducesMotion,
  };
}

export async function emulate(session: CDPSession, view: View, hadTouch = false): Promise<void> {
  const { width, height, pixelRatio, hasTouch, isDark, reducesMotion } = view;
  await Promise.all([
    session.send('Emulation.setDeviceMetricsOverride', {
      width,
      height,
      screenWidth: width,
      screenHeight: height,
      deviceScaleFactor: pixelRatio,
      mobile: hasTouch,
    }),
    hasTouch !== hadTouch &&
      session.send('Emulation.setTouchEmulationEnabled', { enabled: hasTouch, maxTouchPoints: 5 }),
    session.send('Emulation.setEmulatedMedia', {
      features: [
        { name: 'prefers-color-scheme', value: isDark ? 'dark' : 'light' },
        { name: 'prefers-reduced-motion', value: reducesMotion ? 'reduce' : 'no-preference' },
      ],
    }),
  ]);
  // The end of touch leaves a headless browser with no mouse, until it reads its settings again. This makes it do so.
  const clip = { x: 0, y: 0, width: 1, height: 1, scale: 1 };
  if (hadTouch && !hasTouch) await session.send('Page.captureScreenshot', { clip, captureBeyondViewport: true });
}
