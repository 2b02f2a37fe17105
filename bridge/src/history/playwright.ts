// Steps as a Playwright test. Every text goes in as a literal, so that nothing from the page can become code.

import { REDACTED } from '../base/mask.js';
import type { Fields } from '../base/util.js';
import type { Step } from './step.js';

const ROLE = /^role=([\w-]+)(?:\[name="((?:\\.|[^"\\])*)"\])?(?: >> nth=(-?\d+))?$/s;
const TEST_ID = /^\[data-testid="((?:\\.|[^"\\])*)"\]$/s;
const unescaped = (text: string): string => text.replace(/\\(.)/gs, '$1');

/** As Prettier would write it. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value === 'object' && value) {
    const given = Object.entries(value).filter(([, inner]) => inner !== undefined);
    return given.length ? `{ ${given.map(([key, inner]) => `${key}: ${literal(inner)}`).join(', ')} }` : '';
  }
  if (typeof value !== 'string') return JSON.stringify(value);
  const escaped = JSON.stringify(value).slice(1, -1);
  const requoted = escaped.replace(/\\.|'|[\u2028\u2029]/g, (found) =>
    found === '\\"'
      ? '"'
      : found === "'"
        ? "\\'"
        : found.length === 1
          ? `\\u${found.charCodeAt(0).toString(16)}`
          : found,
  );
  return `'${requoted}'`;
}

const comment = (text: string): string => `// ${text.replace(/\s+/g, ' ')}`;

function locatorOf({ selector, text }: Fields, frames: string[] = []): string {
  const scope = `page${frames.map((frame) => `.frameLocator(${literal(frame)})`).join('')}`;
  if (typeof selector !== 'string') return `${scope}.getByText(${literal(text)}, { exact: true })`;
  const [, role, name, place] = ROLE.exec(selector) ?? [];
  const options = name === undefined ? '' : `, ${literal({ name: unescaped(name), exact: true })}`;
  if (role) return `${scope}.getByRole(${literal(role)}${options})${place ? `.nth(${Number(place)})` : ''}`;
  const testId = TEST_ID.exec(selector)?.[1];
  return testId ? `${scope}.getByTestId(${literal(unescaped(testId))})` : `${scope}.locator(${literal(selector)})`;
}

/** Gives each secret a variable of the environment, named after its field. */
function entered(text: unknown, selector: unknown): string {
  if (text !== REDACTED) return literal(String(text));
  const name = /="([^"]*)"/.exec(String(selector))?.[1] ?? '';
  return `process.env.TEST_${
    name
      .toUpperCase()
      .replace(/[^A-Z\d]+/g, '_')
      .replace(/^_|_$/g, '') || 'SECRET'
  } ?? ''`;
}

function fillLines({ selector, value }: Fields, kind: string | undefined, frames?: string[]): string[] {
  const field = locatorOf({ selector }, frames);
  const options = [value].flat().map(String);
  if (kind === 'toggle') return [`await ${field}.setChecked(${!/^(false|off|no|0|)$/i.test(String(value))});`];
  if (kind === 'select')
    return [`await ${field}.selectOption(${literal(Array.isArray(value) ? options : options[0])});`];
  if (kind === 'choices') return options.map((name) => `await ${field}.getByLabel(${literal(name)}).check();`);
  if (kind !== 'list') return [`await ${field}.fill(${entered(value, selector)});`];
  return options.flatMap((name) => [
    `await ${field}.click();`,
    `await page.getByRole('option', ${literal({ name })}).click();`,
  ]);
}

function waitLine({ selector, text, gone }: Fields): string {
  const scope = selector ? locatorOf({ selector }) : 'page';
  const wanted = text
    ? selector
      ? `${scope}.filter(${literal({ hasText: text })})`
      : `page.getByText(${literal(text)})`
    : scope;
  const shown = `${wanted}.filter({ visible: true })`;
  return gone ? `await expect(${shown}).toHaveCount(0);` : `await expect(${shown}.first()).toBeVisible();`;
}

function actLines({ tool, args, frames, kinds = [] }: Step): string[] | undefined {
  const { selector, x, y, modifiers } = args;
  const target = locatorOf(tool === 'wu_click' ? args : { selector }, frames);
  const position = x === undefined && y === undefined ? undefined : { x: x ?? 0, y: y ?? 0 };
  switch (tool) {
    case 'wu_goto':
      return [
        args.url
          ? `await page.goto(${literal(args.url)});`
          : `await page.${args.history === 'back' ? 'goBack' : 'goForward'}();`,
        'await settled();',
      ];
    case 'wu_click': {
      const options = {
        button: args.button,
        modifiers,
        position,
        delay: args.hold,
        clickCount: args.count === 3 ? 3 : undefined,
      };
      return [`await ${target}.${args.count === 2 ? 'dblclick' : 'click'}(${literal(options)});`];
    }
    case 'wu_type':
      return [
        ...(args.clear ? [] : [`await ${target}.press('End');`]),
        `await ${target}.${args.clear ? 'fill' : 'pressSequentially'}(${entered(args.text, selector)});`,
        ...(args.submit ? [`await ${target}.press('Enter');`] : []),
      ];
    case 'wu_fill': {
      const fields = args.fields as Fields[];
      const last = locatorOf({ selector: fields.at(-1)?.selector }, frames);
      const submit = `await ${last}.evaluate((field) => field.closest('form')?.requestSubmit());`;
      return [
        ...fields.flatMap((field, index) => fillLines(field, kinds[index], frames)),
        ...(args.submit ? [submit] : []),
      ];
    }
    case 'wu_select_option':
      return [`await ${target}.selectOption(${literal(args.values)});`];
    case 'wu_press_key':
      return [`await ${selector ? target : 'page.keyboard'}.press(${entered(args.key, selector)});`];
    case 'wu_hover':
      return [`await ${target}.hover(${literal({ position })});`];
    case 'wu_drag':
      if (args.to) return [`await ${target}.dragTo(${locatorOf({ selector: args.to }, frames)});`];
      return [`await dragBy(${target}, ${Number(args.dx ?? 0)}, ${Number(args.dy ?? 0)});`];
    case 'wu_scroll':
      if (!position) return [`await ${target}.scrollIntoViewIfNeeded();`];
      return [
        ...(selector ? [`await ${target}.hover();`] : []),
        `await page.mouse.wheel(${Number(position.x)}, ${Number(position.y)});`,
      ];
    case 'wu_upload':
      return [`await ${target}.setInputFiles(${literal((args.files as Fields[]).map(({ path }) => path))});`];
    case 'wu_wait_for':
      return args.path ? undefined : [waitLine(args)];
  }
}

function linesOf(step: Step): string[] {
  const { tool, args, note, failed } = step;
  if (failed) return [comment(`Left out, since it failed: ${tool}. ${failed}`)];
  const lines = actLines(step);
  if (!lines)
    return [comment(`This step is not exported, and has to be written by hand: ${tool} ${JSON.stringify(args)}`)];
  const accepts = args.dialog === 'accept' || (args.promptText !== undefined && !args.dialog);
  const answer = args.promptText === undefined ? '' : literal(args.promptText);
  return [
    ...(note && !note.includes(REDACTED) ? [comment(note)] : []),
    ...(accepts ? [`page.once('dialog', (dialog) => dialog.accept(${answer}));`] : []),
    ...lines,
  ];
}

/** Many apps log errors and get refusals as they work. So beside crashes, only the faults of the last faulty step count. */
function faultListeners(steps: Step[]): string[] {
  const faultsOf = ({ errors = [], requests = [] }: Step): { starts: string[]; paths: string[] } => ({
    starts: errors
      .filter(({ message }) => !/^(Uncaught|Unhandled rejection:|Failed to load) /.test(message))
      .map(({ message }) => (/^[^\n[{(…]{0,60}/.exec(message)?.[0] ?? '').trim())
      .filter(Boolean),
    // Another site's font or script that does not load is not the app's fault.
    paths: requests
      .filter(({ url, error }) => String(url).startsWith('/') || error !== 'failed to load')
      .filter(({ status, graphqlErrors }) => !(Number(status) >= 500 || graphqlErrors))
      .map(({ url }) => String(url).replace(/\?.*|…$/s, '')),
  });
  const last = steps.findLast((step) => step.errors ?? step.requests);
  const { starts, paths } = last ? faultsOf(last) : { starts: [], paths: [] };
  const hasAny = (text: string, parts: string[]): string =>
    `${literal([...new Set(parts)])}.some((part) => ${text}.includes(part))`;
  const ofRequests = [
    `const isWatched = (request) => ${hasAny('request.url()', paths)};`,
    "page.on('response', (response) => isWatched(response) && response.status() >= 400 && faults.add(response.url()));",
    "page.on('requestfailed', (request) => {",
    '  if (isWatched(request) && !/abort/i.test(request.failure().errorText)) faults.add(request.url());',
    '});',
  ];
  return [
    "page.on('pageerror', (error) => faults.add(error.message));",
    "page.on('response', (response) => response.status() >= 500 && faults.add(`${response.status()} ${response.url()}`));",
    ...(paths.length ? ofRequests : []),
    ...(starts.length
      ? [`page.on('console', (message) => ${hasAny('message.text()', starts)} && faults.add(message.text()));`]
      : []),
  ];
}

const SETTLED = `/** Gives what waits until the page has had no request under way for half a second. */
function watchRequests(page) {
  const underWay = new Set();
  let lastSeen = 0;
  page.on('request', (request) => /fetch|xhr|script/.test(request.resourceType()) && underWay.add(request));
  page.on('framenavigated', (frame) => frame === page.mainFrame() && underWay.clear());
  for (const end of ['requestfinished', 'requestfailed']) page.on(end, (request) => underWay.delete(request) && (lastSeen = Date.now()));
  return async () => {
    lastSeen = Date.now();
    await expect.poll(() => !underWay.size && Date.now() - lastSeen > 500, { timeout: 20_000 }).toBe(true);
  };
}`;

const DRAG_BY = `async function dragBy(locator, dx, dy) {
  await locator.hover();
  const { x, y, width, height } = await locator.boundingBox();
  const { mouse } = locator.page();
  await mouse.down();
  await mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 10 });
  await mouse.up();
}`;

export function playwrightTest(given: Step[], origin: string): string {
  const [first] = given as [Step];
  const isOpening = first.tool === 'wu_goto' && first.args.url;
  const steps = isOpening
    ? given
    : [
        {
          ...first,
          tool: 'wu_goto',
          args: { url: first.url },
          errors: undefined,
          requests: undefined,
          failed: undefined,
          note: undefined,
        },
        ...given,
      ];
  const body = [
    'const faults = new Set();',
    ...faultListeners(steps),
    'const settled = watchRequests(page);',
    '',
    ...steps.flatMap(linesOf),
    '',
    'await settled();',
    'expect([...faults]).toEqual([]);',
  ];
  const title = `the flow from ${String(steps[0]?.args.url).replace(/[?#].*/s, '')} ends with no fault`;
  return (
    [
      "import { expect, test } from '@playwright/test';",
      `test.use({ baseURL: ({ baseURL }, use) => use(baseURL ?? ${literal(origin)}) });`,
      `test(${literal(title)}, async ({ page }) => {\n${body.map((line) => line && `  ${line}`).join('\n')}\n});`,
      SETTLED,
      ...(steps.some(({ tool, args }) => tool === 'wu_drag' && !args.to) ? [DRAG_BY] : []),
    ].join('\n\n') + '\n'
  );
}
