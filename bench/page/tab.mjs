// A tab as a user's is. A driver such as Playwright would have it report each log line, request and socket frame.

import assert from 'node:assert/strict';
import { launchThrottlingChromium } from '../../tests/support/browsers.mjs';

export async function openTab() {
  const browser = await launchThrottlingChromium({
    targetFilter: (target) => target.type() === 'browser',
    waitForInitialPage: false,
    protocolTimeout: 600_000,
  });
  const root = await browser.target().createCDPSession();
  const devtools = await root
    .connection()
    .createSession(await root.send('Target.createTarget', { url: 'about:blank' }));
  // Playwright MCP's size.
  await devtools.send('Emulation.setDeviceMetricsOverride', {
    width: 1280,
    height: 720,
    deviceScaleFactor: 1,
    mobile: false,
  });
  await devtools.send('Page.enable');
  return {
    devtools,
    async goto(url) {
      const loaded = new Promise((resolve) => devtools.once('Page.loadEventFired', resolve));
      await Promise.all([devtools.send('Page.navigate', { url }), loaded]);
    },
    async evaluate(code, argument) {
      const { result, exceptionDetails } = await devtools.send('Runtime.evaluate', {
        expression: typeof code === 'string' ? code : `(${code})(${JSON.stringify(argument)})`,
        awaitPromise: true,
        returnByValue: true,
      });
      assert.ok(!exceptionDetails, result.description);
      return result.value;
    },
    close: () => browser.close(),
  };
}
