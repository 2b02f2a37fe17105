import { ours } from '../base/authorship.js';
import { refuse } from '../base/util.js';
import type { NetworkEntry } from '../capture/network-entry.js';
import { latest } from '../capture/ring.js';
import { detailsOf, graphqlErrorsOf } from '../inspect/exchange.js';
import { demand, tool } from '../page/tool.js';

export const network = tool({
  needs: 'readDiagnostics',
  args: { method: 'name?', status: 'number?', limit: 'number?', url: 'name?', id: 'number?' },
  async run({ method, status, limit = 50, url = '', id }, call) {
    const { page, client, isAgent } = call;
    const entries = page.network.ring.entries.filter(({ isLoad, type }) => isAgent || !(isLoad || type === 'beacon'));
    function shown(entry: NetworkEntry): object {
      if (!entry.pending) client.told.add(entry);
      const { type, method: verb, error } = entry;
      const own = { type: ours(type), method: ours(verb), error: ours(error) };
      return { ...entry, ...own, id: isAgent ? entry.id : undefined, isLoad: undefined };
    }
    if (id !== undefined) {
      demand('readBodies', call);
      const entry = entries.find((one) => one.id === id);
      if (!entry) throw refuse(`No request has the id ${id}. The last 500 of this document are kept`);
      const details = await detailsOf(page, entry);
      return { ...shown(entry), ...details };
    }
    const verb = method?.trim().toUpperCase();
    const fits = (entry: NetworkEntry): boolean =>
      (!verb || entry.method === verb) &&
      (!status || entry.status === status) &&
      entry.url.toLowerCase().includes(url.trim().toLowerCase());
    const requests = latest(entries.filter(fits), limit).map((entry) => ({
      ...shown(entry),
      graphqlErrors: isAgent ? graphqlErrorsOf(page, entry) : undefined,
    }));
    return { requests, total: entries.length, showing: requests.length };
  },
});
