// The entry of the code that is loaded on first use, since many pages never need it.

import { takeMeanwhile } from '../act/meanwhile.js';
import { addMasker } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import { editsOf } from '../edit/edits.js';
import { catchUp } from '../edit/keeping-up.js';
import { beginStep, endStep } from '../history/agent.js';
import { watchPerson } from '../history/watch-person.js';
import { actionsThatFit } from '../host/action-list.js';
import { runWebTool } from '../host/run-web-tool.js';
import { mocksOf } from '../mock/mocks.js';
import { attach } from '../page/connection-state.js';
import type { Page } from '../page/page.js';
import { mapEntries } from '../source/headline.js';
import { readAhead } from '../watch/read-ahead.js';
import { adjust } from './adjust.js';
import { check } from './check.js';
import { click } from './click.js';
import { drag } from './drag.js';
import { emit_event } from './emit-event.js';
import { evaluate } from './evaluate.js';
import { fill } from './fill.js';
import { follow } from './follow.js';
import { goto } from './goto.js';
import { history } from './history.js';
import { hover } from './hover.js';
import { inspect } from './inspect.js';
import { lend_login } from './lend-login.js';
import { list_events } from './list-events.js';
import { mock } from './mock.js';
import { mount_app } from './mount-app.js';
import { navigate } from './navigate.js';
import { network } from './network.js';
import { permissions } from './permissions.js';
import { press_key } from './press-key.js';
import { profile, resumeProfile } from './profile.js';
import { screenshot } from './screenshot.js';
import { scroll } from './scroll.js';
import { select_option } from './select-option.js';
import { set_state } from './set-state.js';
import { snapshot, snapshot_rest } from './snapshot.js';
import { storage } from './storage.js';
import { type } from './type.js';
import { unmount_app } from './unmount-app.js';
import { unsendable } from './unsendable.js';
import { upload, upload_piece } from './upload.js';
import { wait_for } from './wait-for.js';

/** Each under its command's name. */
const tools = {
  adjust,
  check,
  click,
  drag,
  emit_event,
  evaluate,
  fill,
  follow,
  goto,
  history,
  hover,
  inspect,
  lend_login,
  list_events,
  mock,
  mount_app,
  navigate,
  network,
  permissions,
  press_key,
  profile,
  screenshot,
  scroll,
  select_option,
  set_state,
  snapshot,
  snapshot_rest,
  storage,
  type,
  unmount_app,
  upload,
  upload_piece,
  wait_for,
};

/** The tools, and what those of the first load need now and then. */
const CODE = {
  tools,
  actionsThatFit,
  beginStep,
  catchUp,
  endStep,
  mapEntries,
  readAhead,
  runWebTool,
  takeMeanwhile,
  unsendable,
};

export function open(page: Page): typeof CODE {
  // This is a bundle of its own, and shares no module's state with the first.
  addMasker(page.secrets.masker, page.stop);
  Object.assign(clock, page.clock);
  if (attach(page)) {
    editsOf(page);
    watchPerson(page);
    mocksOf(page);
    resumeProfile(page);
  }
  return CODE;
}
