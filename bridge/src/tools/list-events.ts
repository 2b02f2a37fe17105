import { theirs } from '../base/authorship.js';
import { latest } from '../capture/ring.js';
import { tool } from '../page/tool.js';

export const list_events = tool({
  needs: 'readDiagnostics',
  args: { limit: 'number?' },
  run: ({ limit = 20 }, { page }) =>
    latest(page.events, limit).map((event) => ({ ...event, data: theirs(event.data) })),
});
