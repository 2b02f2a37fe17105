// An agent's calls as steps. A ref or a class in them gives way to a selector that lasts.

import { isAuthored } from '../base/authorship.js';
import { clip, REDACTED } from '../base/mask.js';
import { type Fields, isRecord } from '../base/util.js';
import { controlOf } from '../form/control.js';
import { editableOf } from '../input/typing.js';
import type { Call } from '../page/page.js';
import { ENTRY_LENGTH, toEntry } from '../privacy/serialize.js';
import { query } from '../read/find.js';
import { isPointedSelector } from '../read/pointed.js';
import { parseRef } from '../read/refs.js';
import { secretFieldTest } from '../read/secret-fields.js';
import { focused } from '../read/tree.js';
import { keptText } from './entered.js';
import { historyOf, placeNow } from './history.js';
import { framesRound, locatorForClick, selectorOf } from './locator.js';
import type { Step } from './step.js';

const ACTS = /^(click|type|press_key|hover|select_option|fill|drag|scroll|upload|goto|adjust)$/;
/** These have no target, and are steps from their start. */
const OTHERS = /^(wait_for|execute_action|set_state|emit_event|navigate|mount_app|unmount_app|mock|storage)$/;

interface Draft {
  name: string;
  args: Fields;
  step?: Step;
}

const drafts = new WeakMap<Call, Draft>();

/** Gives nothing where the app has made that throw. The step then keeps the agent's own selector. */
function safely<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function lasting(selector: unknown): unknown {
  const isPassing = typeof selector === 'string' && (!!parseRef(selector) || isPointedSelector(selector));
  const [element] = (isPassing && safely(() => query(selector))) || [];
  return element ? selectorOf(element) : selector;
}

const onlyLists = (name: string, { url, operation, set, clear }: Fields): boolean =>
  /^(mock|storage)$/.test(name) && !(url ?? operation ?? set ?? clear);

export function beginStep(name: string, given: Fields, call: Call): void {
  if (!call.page.host.allows('readDOM') || given.edit || given.$waited) return;
  const args = Object.fromEntries(Object.entries(given).filter(([key]) => !key.startsWith('$')));
  if (ACTS.test(name)) drafts.set(call, { name, args });
  if (!OTHERS.test(name) || onlyLists(name, args)) return;
  // A store's path says whether its value is a secret.
  const kept = { ...(toEntry(args) as Fields), selector: lasting(args.selector) };
  const step = historyOf(call.page).add('agent', `wu_${name}`, kept);
  if (JSON.stringify(args).length > ENTRY_LENGTH) step.note = 'Its arguments were too long to keep whole';
  drafts.set(call, { name, args, step });
}

function argsOfAct({ name, args }: Draft, target: Element | undefined, step: Step, { page }: Call): Fields {
  const aimed = { ...args, selector: target && selectorOf(target) };
  switch (name) {
    case 'click':
      return { ...args, selector: undefined, text: undefined, ...locatorForClick(target as Element) };
    case 'type':
      return { ...aimed, text: keptText(args.text as string, editableOf(target as Element), step, page) };
    case 'press_key': {
      const isSecret =
        [...(args.key as string).replace(/^Shift\+/i, '')].length === 1 && secretFieldTest(page)(target ?? focused());
      return isSecret ? { ...aimed, key: REDACTED } : aimed;
    }
    case 'fill':
      return { ...args, fields: [] };
    case 'drag':
      return { ...aimed, to: lasting(args.to) };
    case 'upload':
      step.note = 'Only the names of the files are kept. Give each its path';
      return { ...aimed, files: (args.files as Fields[]).map(({ name }) => ({ path: name })) };
    case 'adjust':
    case 'goto':
      return {
        ...(name === 'goto' && args),
        url: args.url && historyOf(page).clean((args.url as string).replace(location.origin, ''), 2000),
      };
    default:
      return aimed;
  }
}

/** The act has found its target, and begins. */
export function noteGesture(call: Call, target: Element | undefined): void {
  const draft = drafts.get(call);
  if (!draft || (draft.name === 'adjust' && !draft.args.url)) return;
  const step = (draft.step = historyOf(call.page).add(
    'agent',
    `wu_${draft.name === 'adjust' ? 'goto' : draft.name}`,
    {},
  ));
  step.args = safely(() => argsOfAct(draft, target, step, call)) ?? {};
  if (step.args.history === 'reload') step.args = { url: historyOf(call.page).clean(placeNow(), 2000) };
  const frames = target ? framesRound(target) : [];
  if (frames.length) step.frames = frames;
}

/** The act has found a further element: one of a form's fields, or the place for a drop. */
export function noteFound(call: Call, selector: string | undefined, element: Element): void {
  const { name, args, step } = drafts.get(call) ?? {};
  if (!step || !args || !selector) return;
  if (name === 'drag' && selector === args.to) step.args.to = selectorOf(element);
  if (name !== 'fill') return;
  const kept = step.args.fields as Fields[];
  const field = (args.fields as Fields[])[kept.length];
  if (field?.selector !== selector) return;
  const { kind = 'text', element: control = element } = safely(() => controlOf(element)) ?? {};
  step.kinds = [...(step.kinds ?? []), kind];
  const isText = typeof field.value === 'string' || secretFieldTest(call.page)(control);
  const value = isText ? keptText(String(field.value), control, step, call.page) : field.value;
  kept.push({ selector: selectorOf(element), value });
}

export function endStep(result: unknown, call: Call): void {
  const { name, step } = drafts.get(call) ?? {};
  const outcome = isRecord(result) && isRecord(result.$follow) ? result.$follow.outcome : result;
  if (!step || !isRecord(outcome)) return;
  const error = outcome.error ?? (outcome.success === false ? outcome.reason : undefined);
  const text = isAuthored(error) ? error.content : error;
  // A wait that was not met is the check that a fix has to pass. One that was refused is nothing.
  if (name === 'wait_for' && (outcome.met !== undefined || call.signal.aborted)) return;
  if (typeof text !== 'string') return;
  step.failed = clip(text, 200);
  if (!ACTS.test(name as string) || (name === 'fill' && !(step.args.fields as Fields[]).length))
    historyOf(call.page).remove(step);
}
