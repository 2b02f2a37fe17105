import { ours } from '../privacy/authorship.js';
import { tool } from './tool.js';

export const list_actions = tool({
  run(_args, { page }) {
    const actions = page.catalog.list();
    return { actions: ours(actions), count: actions.length };
  },
});
