// The entry of the code that is loaded on first use, since many pages never need it.

import type { Page } from '../page.js';
import { addMasker } from '../privacy/mask.js';
import { click } from './click.js';
import { drag } from './drag.js';
import { fill } from './fill.js';
import { follow } from './follow.js';
import { goto } from './goto.js';
import { hover } from './hover.js';
import { mount_app } from './mount-app.js';
import { press_key } from './press-key.js';
import { screenshot } from './screenshot.js';
import { scroll } from './scroll.js';
import { select_option } from './select-option.js';
import { snapshot } from './snapshot.js';
import { type } from './type.js';
import { unmount_app } from './unmount-app.js';
import { upload, upload_piece } from './upload.js';
import { wait_for } from './wait-for.js';

const TOOLS = {
  click,
  drag,
  fill,
  follow,
  goto,
  hover,
  mount_app,
  press_key,
  screenshot,
  scroll,
  select_option,
  snapshot,
  type,
  unmount_app,
  upload,
  upload_piece,
  wait_for,
};

/** Gives the tools, each under its command's name. */
export function open(page: Page): object {
  // This is a bundle of its own, and shares no module's state with the first.
  addMasker(page.secrets.masker, page.stop);
  return TOOLS;
}
