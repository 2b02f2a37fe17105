import { storePath } from '../host/store.js';
import { theirs } from '../privacy/authorship.js';
import { tool } from './tool.js';

export const get_state = tool({
  needs: 'readStore',
  leavesMeanwhile: true,
  args: { path: 'name?' },
  run: ({ path }, { page }) => ({
    path: path ?? '(root)',
    value: theirs(page.host.store.get(storePath(path ?? ''))),
  }),
});
