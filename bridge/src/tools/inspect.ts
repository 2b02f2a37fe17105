import { ours } from '../base/authorship.js';
import { withoutOutline } from '../history/pointing.js';
import { denialWithRemedy } from '../host/permissions.js';
import { demand, tool } from '../page/tool.js';
import { findAll } from '../read/find.js';

const MOST_STYLES = 100;

/** `zIndex` is how a script writes `z-index`. */
const asInCss = (name: string): string =>
  name.startsWith('--') ? name : name.replace(/(?<=[a-z])[A-Z]/g, '-$&').toLowerCase();

export const inspect = tool({
  args: { selector: 'name?', styles: 'array?' },
  async run({ selector, styles = [] }, call) {
    demand(selector ? 'readDOM' : 'readComponents', call);
    const { findStores, inspectElement } = await import('../inspect/element.js');
    if (!selector) return findStores();
    const [element, ...others] = findAll(selector);
    const asked = styles
      .flatMap((names) => String(names).split(/[\s,]+/))
      .filter(Boolean)
      .slice(0, MOST_STYLES)
      .map(asInCss);
    const withComponent = call.page.host.allows('readComponents');
    const { missing, ...found } = await withoutOutline(() => inspectElement(call.page, element, asked, withComponent));
    if (!withComponent) missing.push(`The component is left out. ${denialWithRemedy('readComponents')}`);
    const matches = others.length ? others.length + 1 : undefined;
    return { ...found, matches, note: ours(missing.join('. ') || undefined) };
  },
});
