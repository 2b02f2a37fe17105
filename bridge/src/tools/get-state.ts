import { theirs } from '../base/authorship.js';
import { storePath } from '../host/store.js';
import { tool } from '../page/tool.js';

export const get_state = tool({
  needs: 'readStore',
  leavesMeanwhile: true,
  args: { path: 'name?' },
  run: ({ path }, { page }) => ({
    path: path ?? '(root)',
    value: theirs(page.host.store.get(storePath(path ?? ''))),
  }),
});
