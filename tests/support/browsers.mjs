import { findProgram } from './paths.mjs';

export const chromiumPath = () =>
  findProgram('WU_MCP_CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome'], 'chromium');

/** Headless Chromium under playwright-core. `options` go to its `launch`. */
export async function launchChromium({ args = [], ...options } = {}) {
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath: chromiumPath(),
    args: ['--disable-gpu', '--disable-quic', ...args],
    ...options,
  });
}

/** Headless Chromium under puppeteer-core, in which a tab behind another is hidden and throttled as a user's is. */
export async function launchThrottlingChromium(options) {
  const { launch } = await import('puppeteer-core');
  return launch({
    executablePath: chromiumPath(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-component-update',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
    ignoreDefaultArgs: [
      '--disable-background-timer-throttling',
      '--disable-renderer-backgrounding',
      '--disable-backgrounding-occluded-windows',
    ],
    timeout: 120_000,
    ...options,
  });
}

/** Headless Firefox under puppeteer-core. */
export async function launchFirefox() {
  const { launch } = await import('puppeteer-core');
  return launch({
    browser: 'firefox',
    executablePath: findProgram('WU_MCP_FIREFOX', ['firefox', 'firefox-esr'], 'firefox-esr'),
    timeout: 120_000,
  });
}
