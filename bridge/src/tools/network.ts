import { latest } from '../watch/ring.js';
import { tool } from './tool.js';

export const network = tool({
  needs: 'readDiagnostics',
  args: { method: 'name?', status: 'number?', limit: 'number?' },
  run({ method, status, limit = 50 }, { page, isAgent }) {
    const { entries } = page.network.ring;
    const verb = method?.trim().toUpperCase();
    const matching = entries.filter(
      (entry) => (!verb || entry.method === verb) && (!status || entry.status === status),
    );
    const requests = latest(matching, limit).map((entry) => (isAgent ? entry : { ...entry, id: undefined }));
    return { requests, total: entries.length, showing: requests.length };
  },
});
