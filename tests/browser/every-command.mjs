import assert from 'node:assert/strict';
import { refIn } from './harness.mjs';

export const AWKWARD_TEXT = '{"a":[1,"<b>&amp;</b>"]} {enter} \\n $& é 👩‍👩‍👧 日本語';

/** Drives the profile screen of pages/ with every command, as an agent would. */
export async function useEveryCommand({ json, call, refusal }) {
  const snapshot = async (args) => (await json('wu_snapshot', args)).snapshot;

  assert.deepEqual((await json('wu_list_apps')).items, [{ name: 'profile', mounted: false }]);
  assert.deepEqual(await json('wu_mount_app', { appName: 'profile', container: '#app' }), {
    mounted: 'profile',
    container: '#app',
  });
  await json('wu_wait_for', { text: 'Profile at /' });
  const status = await json('wu_status');
  assert.deepEqual(status.apps, [{ name: 'profile', mounted: true, container: '#app' }]);
  assert.equal(status.actionsCount, 1);

  assert.equal((await json('wu_list_actions')).actions[0].name, 'sum');
  assert.deepEqual(await json('wu_execute_action', { action: 'sum', params: { a: 2, b: 3 } }), {
    action: 'sum',
    success: true,
    result: { sum: 5 },
  });

  const { path, value, updated } = await json('wu_set_state', { path: 'user.name', value: null });
  assert.deepEqual([path, value, updated], ['user.name', null, true]);
  assert.deepEqual(await json('wu_get_state', { path: 'user' }), { path: 'user', value: { name: null } });
  assert.deepEqual(await json('wu_emit_event', { event: 'cart:add', data: { sku: 7 } }), {
    emitted: 'cart:add',
    data: { sku: 7 },
    note: 'Nothing in the app listens for this event',
  });
  assert.deepEqual(await json('wu_navigate', { route: '/me' }), { navigated: '/me' });
  assert.equal((await json('wu_get_state', { path: 'currentPath' })).value, '/me');
  assert.deepEqual(
    (await json('wu_list_events')).items.map(({ name, data, source }) => [name, data, source]),
    [
      ['cart:add', { sku: 7 }, 'wu-mcp-bridge'],
      ['shell:navigate', { route: '/me' }, 'wu-mcp-bridge'],
    ],
  );

  await json('wu_wait_for', { text: 'Profile at /me' });
  const outline = await snapshot({ appName: 'profile' });
  assert.match(outline, /^- main\n {2}- heading "Profile at \/me" \[level=1\]/);
  const name = refIn(outline, 'textbox "Name"');
  assert.match(await refusal('wu_type', { selector: name, text: 'A', submit: true }), /not submitted.*name/);
  const { changes: byTyping, ...typed } = await json('wu_type', { selector: name, text: 'dax' });
  assert.equal(byTyping.dom, `~ textbox "Name" [required] [${name}]: "Adax"`);
  assert.deepEqual(typed, {
    selector: name,
    typed: 'dax',
    currentValue: 'Adax',
    submitted: false,
  });
  await json('wu_press_key', { key: 'Backspace' });
  assert.match((await json('wu_press_key', { key: 'Tab' })).focused, /^textarea/);
  await json('wu_type', { selector: 'form textarea', text: 'old' });
  await json('wu_type', { selector: '#app textarea', text: `${AWKWARD_TEXT}\n\tend`, clear: true });
  assert.deepEqual((await json('wu_select_option', { selector: refIn(outline, '"Plan"'), values: ['Pro'] })).selected, [
    'pro',
  ]);
  await json('wu_click', { text: 'News' });
  assert.match(await snapshot({ interactive: true }), /^- checkbox "News" \[checked\]/m);
  const { changes, ...clicked } = await json('wu_click', { text: 'Save' });
  assert.deepEqual([clicked, changes.requests[0].url], [{ clicked: 'button', text: 'Save' }, '/save']);
  await json('wu_wait_for', { path: 'saved.name', equals: 'Ada' });
  const { bio, plan, news } = (await json('wu_get_state', { path: 'saved' })).value;
  assert.deepEqual({ bio, plan, news }, { bio: `${AWKWARD_TEXT}\n\tend`, plan: 'pro', news: true });
  assert.equal((await json('wu_type', { selector: name, text: 'Grace', clear: true, submit: true })).submitted, true);
  await json('wu_wait_for', { path: 'saved.name', equals: 'Grace' });

  await json('wu_click', { selector: refIn(outline, 'button "More"') });
  assert.match(await snapshot(), /menuitem "Export"/);
  await json('wu_press_key', { key: 'Escape' });
  await json('wu_wait_for', { selector: '[role=menu]', gone: true });
  await json('wu_hover', { selector: '#help' });
  await json('wu_wait_for', { text: 'Ask us' });
  await json('wu_hover', { selector: 'h1' });
  await json('wu_wait_for', { text: 'Ask us', gone: true });

  const { messages } = await json('wu_console', { level: 'log', limit: 2 });
  assert.deepEqual(
    messages.map(({ message }) => message),
    ['saving Ada', 'saving Grace'],
  );
  const { requests } = await json('wu_network', { method: 'POST', status: 200 });
  assert.deepEqual(
    requests.map(({ type, url }) => `${type} ${url}`),
    ['fetch /save', 'fetch /save'],
  );

  const shot = await call('wu_screenshot');
  assert.equal(shot.isError, false, shot.content[0].text);
  assert.equal(Buffer.from(shot.content[1].data, 'base64').toString('latin1', 1, 4), 'PNG');

  assert.deepEqual(await json('wu_unmount_app', { appName: 'profile' }), { unmounted: 'profile' });
  assert.match(await refusal('wu_click', { selector: name }), /stale.*new snapshot/);
}
