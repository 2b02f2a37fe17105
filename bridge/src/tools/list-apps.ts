import { tool } from '../page/tool.js';

export const list_apps = tool({
  run: (_args, { page }) =>
    page.host.apps().map(({ name, mounted, selector }) => ({ name, mounted, container: selector })),
});
