import { patchNative } from '../base/patch.js';
import type { Fields } from '../base/util.js';
import type { Page } from '../page/page.js';
import { scrub } from '../privacy/redact.js';
import { isInOwnInput } from './cause.js';

export interface Answers {
  dialog?: string;
  promptText?: string;
}

/** A loop that asks until it is told yes would never end, and neither would the page. */
const MOST_ANSWERED = 100;
const PERSONS_INPUT = ['pointerdown', 'pointerup', 'keydown', 'drop'];

/** Answers `alert`, `confirm` and `prompt` until `stop`. Returns the list of them, which grows. */
export function answerDialogs(
  views: Window[],
  page: Page,
  { dialog, promptText }: Answers,
  stop: AbortSignal,
): Fields[] {
  const dialogs: Fields[] = [];
  const accepts = dialog === 'accept' || (dialog === undefined && promptText !== undefined);
  const outcomes = {
    alert: () => undefined,
    confirm: () => dialog === 'accept',
    prompt: (usual: string) => (accepts ? (promptText ?? usual) : null),
    print: () => undefined,
  };
  // From a person's first input on, a dialog may be their doing.
  let hasPersonActed = false;
  const notePerson = ({ isTrusted }: Event): void => void (hasPersonActed ||= isTrusted && !isInOwnInput());
  for (const view of views) {
    for (const type of PERSONS_INPUT) view.addEventListener(type, notePerson, { capture: true, signal: stop });
    for (const [type, outcomeOf] of Object.entries(outcomes)) {
      patchNative(view, type as keyof typeof outcomes, stop, (proceed, [message = '', usual = '']) => {
        // This may be how the app asks its user whether an agent's action may run.
        if (page.host.awaitsConsent() || page.actionsRunning) return proceed();
        const note = (answer: string): unknown => dialogs.push({ type, message: scrub(String(message), 200), answer });
        if (hasPersonActed) {
          if (dialogs.length < MOST_ANSWERED) note('left to the person');
          return proceed();
        }
        if (dialogs.length >= MOST_ANSWERED)
          throw new Error(`wu-mcp-bridge answers at most ${MOST_ANSWERED} dialogs in one act`);
        const isAccepted = type === 'prompt' ? accepts : type !== 'print' && dialog === 'accept';
        note(isAccepted ? 'accept' : 'dismiss');
        return outcomeOf(String(usual));
      });
    }
  }
  return dialogs;
}

/** Notes the windows that the page opens until `stop`. Returns the list of them, which grows. */
export function noteWindows(stop: AbortSignal): Fields[] {
  const windows: Fields[] = [];
  patchNative(window, 'open', stop, (proceed, [url = '', , features = '']) => {
    const opened = proceed();
    const isBlocked = !opened && !/noopener|noreferrer/.test(String(features));
    windows.push({ url: scrub(String(url), 150), blocked: isBlocked || undefined });
    return opened;
  });
  return windows;
}
