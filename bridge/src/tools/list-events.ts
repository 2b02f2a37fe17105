import { theirs } from '../privacy/authorship.js';
import { latest } from '../watch/ring.js';
import { tool } from './tool.js';

export const list_events = tool({
  needs: 'readDiagnostics',
  args: { limit: 'number?' },
  run: ({ limit = 20 }, { page }) =>
    latest(page.events, limit).map((event) => ({ ...event, data: theirs(event.data) })),
});
