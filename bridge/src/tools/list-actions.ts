import { ours } from '../base/authorship.js';
import { tool } from '../page/tool.js';

export const list_actions = tool({
  async run(_args, { page }) {
    await page.catalog.refresh();
    const actions = page.catalog.list();
    return { actions: ours(actions), count: actions.length };
  },
});
