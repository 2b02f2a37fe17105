import { ours } from '../base/authorship.js';
import { describeElement, refuse } from '../base/util.js';
import { withoutOutline } from '../history/pointing.js';
import { denialWithRemedy } from '../host/permissions.js';
import { withBadge } from '../mock/badge.js';
import { tool } from '../page/tool.js';
import { documentOf } from '../read/dom.js';
import { find } from '../read/find.js';
import { isVisible } from '../read/tree.js';

export const check = tool({
  needs: 'readDOM',
  args: { selector: 'name?', only: 'name?' },
  async run({ selector, only }, { page }) {
    if (only && only !== 'layout' && only !== 'accessibility') throw refuse('"only" must be layout or accessibility');
    const { checkPage } = await import('../check/report.js');
    const scope = selector ? find(selector) : undefined;
    if (scope && documentOf(scope) !== document)
      throw refuse("That is inside a frame. Open the frame's own URL to check it");
    if (scope && !isVisible(scope)) throw refuse(`${describeElement(scope)} is hidden, so there is nothing to check`);
    const report = await withBadge('hidden', () => withoutOutline(() => checkPage(page, scope, only)));
    const note = page.host.allows('readComponents')
      ? undefined
      : `Components' lines are left out. ${denialWithRemedy('readComponents')}`;
    return { ...report, width: document.documentElement.clientWidth, note: ours(note) };
  },
});
