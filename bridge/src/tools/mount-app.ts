import { endAftermaths } from '../changes/aftermath.js';
import { findApp } from '../host/host.js';
import { tool } from '../page/tool.js';
import { find } from '../read/find.js';

export const mount_app = tool({
  needs: 'modifyDOM',
  args: { appName: 'name', container: 'name?' },
  async run({ appName, container: selector }, { page: { host } }) {
    findApp(host, appName);
    // What follows is not the last act's doing.
    endAftermaths();
    await host.mount(appName, selector ? { selector, element: find(selector) } : undefined);
    const app = findApp(host, appName);
    if (!app.mounted) throw new Error(`App "${appName}" did not mount. The page's console may say why`);
    return { mounted: appName, container: selector ?? app.selector };
  },
});
