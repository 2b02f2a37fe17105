import { ours, theirs } from '../base/authorship.js';
import { refuse } from '../base/util.js';
import { tool } from '../page/tool.js';

export const emit_event = tool({
  needs: 'emitEvents',
  args: { event: 'name', data: 'any?' },
  run({ event, data }, { page, isAgent }) {
    if (/^(wu|system|app):/.test(event)) throw refuse('Events that start with wu:, system: or app: are reserved');
    const isUnheard = page.host.emit(event, data) === 'none';
    return {
      emitted: event,
      data: theirs(data),
      note: isAgent && isUnheard ? ours('Nothing in the app listens for this event') : undefined,
    };
  },
});
