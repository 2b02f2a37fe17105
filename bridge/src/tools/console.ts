import { FRAME_LINE } from '../base/frame-line.js';
import { latest } from '../capture/ring.js';
import { tool } from '../page/tool.js';
import { later } from './later.js';

export const readConsole = tool({
  needs: 'readDiagnostics',
  args: { level: 'name?', limit: 'number?' },
  async run({ level = 'all', limit = 50 }, { page, client, isAgent }) {
    const { entries } = page.console;
    const raw = latest(
      entries.filter((entry) => level === 'all' || entry.level === level),
      limit,
    );
    for (const entry of raw) client.told.add(entry);
    const hasStacks = isAgent && raw.some(({ message }) => FRAME_LINE.test(message));
    const code = hasStacks && (await later(page).catch(() => false as const));
    const messages = code ? await code.mapEntries(page, raw) : raw;
    return { messages, total: entries.length, showing: messages.length };
  },
});
