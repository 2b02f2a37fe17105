// What an agent can and cannot do in the shop. Each step checks its outcome, so the demo fails if one is wrong.

import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Page } from 'playwright-core';
import type { Wu } from 'wu-mcp-bridge';

/** The shop's global, in the functions that run in the page. */
declare const wu: Wu;

const SCREENSHOT = resolve('demo-screenshot.png');

export interface Stage {
  client: Client;
  /** Stands in for the person at the browser. The agent's steps all go through `client`. */
  page: Page;
  url: string;
  token: string;
  /** Milliseconds between steps, for someone who is watching. */
  pause: number;
}

export interface Recording {
  calls: { name: string; args: object; answer: string }[];
  /** A PNG, in base64. */
  screenshot: string;
}

function textOf({ content: [first] }: CallToolResult): string {
  return first?.type === 'text' ? first.text : '';
}

export async function tour({ client, page, url, token, pause }: Stage): Promise<Recording> {
  const calls: Recording['calls'] = [];
  let steps = 0;
  async function step(title: string): Promise<void> {
    await sleep(pause);
    console.log(`\n${++steps}. ${title}`);
  }

  async function quietly(name: string, args: Record<string, unknown> = {}): Promise<CallToolResult> {
    return (await client.callTool({ name, arguments: args })) as CallToolResult;
  }

  async function call(name: string, args: Record<string, unknown>, expected: RegExp): Promise<CallToolResult> {
    console.log(`   → ${name} ${JSON.stringify(args)}`);
    const result = await quietly(name, args);
    console.log(`   ${result.isError ? '✗' : '←'} ${textOf(result)}`);
    assert.match(textOf(result), expected);
    calls.push({ name, args, answer: textOf(result) });
    return result;
  }

  async function connect(secret: string, expected: RegExp): Promise<void> {
    await page.evaluate((to) => wu.mcp.connect(to.url, { token: to.secret }), { url, secret });
    console.log(`   The shop shows "${await page.locator('#link', { hasText: expected }).innerText()}"`);
  }

  async function eventually(holds: () => Promise<boolean>): Promise<void> {
    for (let tries = 0; !(await holds()); tries++) {
      assert.ok(tries < 600, 'the relay never caught up with the page');
      await sleep(50);
    }
  }

  await step('A page with the wrong token is turned away');
  await connect('not-the-token-of-this-relay', /refused/);
  await call('wu_status', {}, /token/);

  await step('With the right one it logs in, and its actions become tools');
  await connect(token, /: connected/);
  const appTools = async (): Promise<string[]> =>
    (await client.listTools()).tools.map(({ name }) => name).filter((name) => name.startsWith('app_'));
  await eventually(async () => (await appTools()).length > 0);
  console.log(`   ${(await appTools()).join(', ')}`);

  await step('A sum, and something for the cart');
  await call('wu_execute_action', { action: 'sum', params: { a: 2, b: 3 } }, /"sum":5/);
  await call('app_add_to_cart', { sku: 'sencha', quantity: 2 }, /17\.00/);

  await step('A bad argument is refused');
  await call('wu_execute_action', { action: 'sum', params: { a: 'two', b: 3 } }, /'a' must be number/);

  await step('So is what the page has not permitted');
  await call('wu_set_state', { path: 'cart.sencha', value: 99 }, /Permission denied: writeStore/);

  await step('An order needs the customer, who refuses');
  await Promise.all([
    call('app_place_order', {}, /User denied action/),
    sleep(pause).then(() => page.getByRole('button', { name: 'Refuse' }).click()),
  ]);

  await step('A reserved event is refused');
  await call('wu_emit_event', { event: 'system:shutdown' }, /reserved/i);

  await step('A long wait reports progress, and a cancel reaches its handler');
  console.log('   → app_brew {}');
  const cancel = new AbortController();
  const brewing = client.callTool({ name: 'app_brew', arguments: {} }, undefined, {
    signal: cancel.signal,
    onprogress({ progress, total, message }) {
      console.log(`   … ${message} ${progress}/${total}`);
      if (progress >= 2) cancel.abort();
    },
  });
  await assert.rejects(brewing);
  console.log('   cancelled');
  await call('wu_wait_for', { path: 'timer', equals: 'stopped' }, /"met":true/);

  await step('The form is filled in by the refs of a snapshot');
  console.log('   → wu_snapshot {"selector":"form"}');
  const { snapshot } = JSON.parse(textOf(await quietly('wu_snapshot', { selector: 'form' }))) as { snapshot: string };
  console.log(snapshot.replace(/^/gm, '     '));
  const ref = (name: string): string | undefined => new RegExp(`"${name}".*(ref=e\\d+)`).exec(snapshot)?.[1];
  await call('wu_type', { selector: ref('Name'), text: 'Test Customer' }, /"currentValue":"Test Customer"/);
  await call('wu_type', { selector: ref('Email'), text: 'customer@example.com' }, /"currentValue":"customer@/);
  await call('wu_select_option', { selector: ref('Shipping'), values: ['Express'] }, /"selected":\["Express"\]/);
  await call('wu_type', { selector: ref('Note'), text: 'Ring twice' }, /"currentValue":"Ring twice"/);
  await call('wu_click', { selector: ref('Wrap as a gift') }, /"checked":true/);
  await call('wu_click', { selector: ref('Save address') }, /clicked/);
  await call('wu_get_state', { path: 'address' }, /"shipping":"Express".*"gift":"on"/);

  await step('A screenshot');
  const [, image] = (await call('wu_screenshot', {}, /"format":"png"/)).content;
  assert.ok(image?.type === 'image');
  await writeFile(SCREENSHOT, image.data, 'base64');
  console.log(`   Saved as ${SCREENSHOT}`);

  await step('The page disconnects');
  await page.evaluate(() => wu.mcp.disconnect());
  await eventually(async () => textOf(await quietly('wu_conexion')).includes('"app_conectada":false'));
  await call('wu_conexion', {}, /"app_conectada":false/);
  console.log('\nEvery step went as expected.');
  return { calls, screenshot: image.data };
}
