import { PERMISSIONS } from '../host/permissions.js';
import { tool } from '../page/tool.js';

export const permissions = tool({
  leavesMeanwhile: true,
  run: (_args, { page }) => ({
    permissions: Object.fromEntries(PERMISSIONS.map((flag) => [flag, page.host.allows(flag)])),
  }),
});
