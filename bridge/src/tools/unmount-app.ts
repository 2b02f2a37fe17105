import { endAftermaths } from '../changes/aftermath.js';
import { findApp } from '../host/host.js';
import { tool } from '../page/tool.js';

export const unmount_app = tool({
  needs: 'modifyDOM',
  args: { appName: 'name' },
  async run({ appName }, { page: { host } }) {
    if (!findApp(host, appName).mounted) throw new Error(`App "${appName}" is not mounted`);
    // What follows is not the last act's doing.
    endAftermaths();
    await host.unmount(appName);
    if (findApp(host, appName).mounted)
      throw new Error(`App "${appName}" is still mounted. The page's console may say why`);
    return { unmounted: appName };
  },
});
