import { latest } from '../watch/ring.js';
import { tool } from './tool.js';

export const readConsole = tool({
  needs: 'readDiagnostics',
  args: { level: 'name?', limit: 'number?' },
  run({ level = 'all', limit = 50 }, { page }) {
    const { entries } = page.console;
    const messages = latest(
      entries.filter((entry) => level === 'all' || entry.level === level),
      limit,
    );
    return { messages, total: entries.length, showing: messages.length };
  },
});
