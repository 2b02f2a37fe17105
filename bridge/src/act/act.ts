// The one way to act on the page:
// take the turn ─▶ find and await the target ─▶ watch ─▶ gesture, which checks its effect ─▶ settle ─▶ report

import { ours } from '../base/authorship.js';
import { clock } from '../base/native-clock.js';
import { failureOf, type Fields, refuse } from '../base/util.js';
import { endAftermaths } from '../changes/aftermath.js';
import type { Omission } from '../changes/visual.js';
import { noteFound, noteGesture } from '../history/agent.js';
import { type Devices, devicesNow } from '../input/devices.js';
import type { Hands } from '../input/hands.js';
import { withBadge } from '../mock/badge.js';
import { whileConnected } from '../page/connection-state.js';
import type { Call } from '../page/page.js';
import { type Args, demand, type Shape, type Tool } from '../page/tool.js';
import { sealPasswords } from '../privacy/carried-passwords.js';
import { isConnected } from '../read/dom.js';
import type { Permission } from '../types.js';
import { enter } from '../watch/cause.js';
import { nextTask } from '../watch/clock.js';
import type { Answers } from '../watch/dialogs.js';
import { learnIdleTimers } from '../watch/idle-timers.js';
import { noteRestless } from '../watch/mutations.js';
import { startWatching } from '../watch/watch.js';
import { Changes } from './changes.js';
import { handOver } from './hand-over.js';
import { takeMeanwhileNow } from './meanwhile.js';
import { LONGEST_CAP, QUIET, settle, settleAndEnd } from './settle.js';
import { type Aim, awaitTarget, locateIfReady, type Target } from './target.js';

const MOST_TRIES = 5;
const USUAL_CAP = 3000;
const OF_EVERY_ACT = { settle: 'number?', dialog: 'name?', promptText: 'string?' } as const;

/** A result, in which a function stands for a value that is read once the page has settled. */
export type Outcome = Fields;

/** What a gesture has at hand. */
export interface Stage extends Call, Hands {
  /** Awaits a further target, as the first was awaited. */
  find(aim: Aim): Promise<Element>;
}

interface Act<Declared extends Shape, Aimed extends Aim | undefined> {
  needs?: Permission;
  /** What its own result says, and `visual` need not. */
  tellsOf?: Omission;
  args: Declared;
  /** Called before the gesture. What it returns gives a line for `visual`, on a change that no mutation tells of. */
  watchSight?: () => () => string | undefined;
  /** May refuse the arguments, before anything waits. */
  aim: (args: Args<Declared>) => Aimed;
  gesture: (target: Aimed extends Aim ? Target : undefined, args: Args<Declared>, stage: Stage) => Promise<Outcome>;
}

type Manner = Answers & { settle?: number } & Pick<Act<Shape, Aim>, 'tellsOf' | 'watchSight'>;

const turns = whileConnected(() => ({ last: Promise.resolve<unknown>(undefined) }));

/** A page has one pointer and one keyboard. */
function inTurn(work: () => Promise<Fields>): Promise<Fields> {
  const done = turns().last.then(() => withBadge('inert', work));
  turns().last = done.catch(() => undefined);
  return done;
}

const read = (outcome: Outcome): Fields =>
  Object.fromEntries(
    Object.entries(outcome).map(([key, value]) => [
      key,
      typeof value === 'function' ? (value as () => unknown)() : value,
    ]),
  );

async function perform(
  findTarget: () => Promise<Target | undefined>,
  gesture: (target: Target | undefined, lull: Hands['lull']) => Promise<Outcome>,
  catchUp: () => void,
  { settle: wanted = USUAL_CAP, tellsOf, watchSight, ...answers }: Manner,
  call: Call,
): Promise<Fields> {
  const endNoting = noteRestless();
  const target = await findTarget().finally(endNoting);
  endAftermaths();
  const watch = startWatching(call.page, { ...answers, target: target?.element, restless: endNoting() });
  try {
    const changes = new Changes(call, watch, { target: target?.element, tellsOf, sight: watchSight?.() });
    async function lull(cap: number): Promise<void> {
      await settle(watch, { cap, quiet: QUIET, signal: call.signal });
      enter('act');
    }
    enter('act');
    const cutShort = watch.departure.gone.then(() => ({
      error: ours('The page was left before the act was complete'),
    }));
    // A gesture that fails midway has still changed the page.
    const outcome = await Promise.race([gesture(target, lull).catch(failureOf), cutShort]);
    const cap = Math.min(wanted, LONGEST_CAP);
    const deadline = clock.wallTime() + cap;
    function onLook(): void {
      changes.look();
      enter('act');
      catchUp();
    }
    const pending = await settleAndEnd(watch, { cap, quiet: QUIET, signal: call.signal, onLook });
    if (watch.departure.hasBegun) {
      const events = changes.events();
      return handOver({ meanwhile: takeMeanwhileNow(call), ...read(outcome) }, events, watch.departure, deadline, {
        since: changes.since,
        answers,
        sealed: sealPasswords(call.page.secrets),
      });
    }
    const report = await changes.report();
    learnIdleTimers(watch.work, [...Object.keys(report).filter((key) => report[key]), ...pending]);
    return {
      ...read(outcome),
      changes: ours(report),
      ...(pending.length && { settled: false, pending: ours(pending) }),
    };
  } finally {
    watch.close();
  }
}

/** Makes a tool of a gesture. */
export function act<const Declared extends Shape, Aimed extends Aim | undefined>(
  definition: Act<Declared, Aimed>,
): Tool {
  const { needs = 'modifyDOM' } = definition;
  return {
    needs,
    startsLater: true,
    args: { ...definition.args, ...OF_EVERY_ACT },
    run(given, call) {
      const args = given as Args<Declared>;
      const { settle: cap, dialog, promptText } = given as Args<typeof OF_EVERY_ACT>;
      if (dialog && dialog !== 'accept' && dialog !== 'dismiss') throw refuse('"dialog" must be accept or dismiss');
      const aim = definition.aim(args);
      let devices: Devices | undefined;
      let tries = 0;
      async function findTarget(): Promise<Target | undefined> {
        call.signal.throwIfAborted();
        let target;
        do {
          target = aim && (await awaitTarget(aim, call));
          await call.mayStart();
          // The app may have replaced the element while the relay was asked, and may do so during every asking.
          if (aim && target && !isConnected(target.element)) target = locateIfReady(aim, call) ?? target;
        } while (target && !isConnected(target.element) && ++tries < MOST_TRIES);
        // The flag may have been switched off during the wait.
        demand(needs, call);
        noteGesture(call, target?.element);
        return target;
      }
      async function find(further: Aim): Promise<Element> {
        const { element } = await awaitTarget(further, call);
        noteFound(call, further.selector, element);
        return element;
      }
      const gesture = (target: Target | undefined, lull: Hands['lull'] = nextTask): Promise<Outcome> =>
        definition.gesture(target as never, args, { ...call, ...(devices = devicesNow()), lull, find });
      const manner = {
        settle: cap,
        dialog,
        promptText,
        tellsOf: definition.tellsOf,
        watchSight: definition.watchSight,
      };
      return inTurn(async () => {
        try {
          return call.isAgent
            ? await perform(findTarget, gesture, () => devices?.pointer.catchUp(), manner, call)
            : read(await gesture(await findTarget()));
        } finally {
          devices?.pointer.endAct();
        }
      });
    },
  };
}
