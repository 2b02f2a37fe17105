import { storePath } from '../host/store.js';
import { tool } from './tool.js';

export const get_state = tool({
  needs: 'readStore',
  args: { path: 'name?' },
  run: ({ path }, { page }) => ({
    path: path ?? '(root)',
    value: page.host.store.get(storePath(path ?? '')) as unknown,
  }),
});
