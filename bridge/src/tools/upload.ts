// The relay sends the files' bytes ahead, end to end, in pieces that fit a message.

import { act } from '../act/act.js';
import { clock } from '../base/native-clock.js';
import { describeElement, refuse } from '../base/util.js';
import { toPress } from '../input/choose.js';
import { chooseFiles, chooseThrough, dropFiles, fileInputOf } from '../input/files.js';
import { mediaTypeOf } from '../input/media-types.js';
import { whileConnected } from '../page/connection-state.js';
import { tool } from '../page/tool.js';
import { matches, viewOf } from '../read/dom.js';
import { NotYet } from '../read/not-yet.js';
import { closest } from '../read/tree.js';

const MOST_BYTES = 8 << 20;
const MOST_TRANSFERS = 16;
/** A transfer whose upload never comes is dropped. */
const KEPT = 60_000;

interface Transfer {
  pieces: Uint8Array<ArrayBuffer>[];
  size: number;
  expiry?: number;
}

interface Described {
  name: string;
  mimeType?: string;
  size: number;
}

const transfersUnderWay = whileConnected(() => new Map<number, Transfer>());
const lost = (): Error =>
  refuse('The page has lost the files, perhaps by a reload, so nothing was uploaded. Try again');

export const upload_piece = tool({
  isSequel: true,
  needs: 'modifyDOM',
  leavesMeanwhile: true,
  args: { transfer: 'number?', at: 'number', data: 'string' },
  // The id is random, so that one from before a reload means nothing after it.
  run({ transfer: id = Math.floor(Math.random() * 2 ** 48), at, data }) {
    const transfers = transfersUnderWay();
    if (!at && transfers.size >= MOST_TRANSFERS) throw refuse('Too many uploads are under way. Try again in a minute');
    const transfer = at ? transfers.get(id) : { pieces: [], size: 0 };
    if (transfer?.size !== at) throw lost();
    const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
    if (at + bytes.length > MOST_BYTES) throw refuse('The files come to more than 8 MiB');
    transfer.pieces.push(bytes);
    transfer.size += bytes.length;
    clock.stopTimer(transfer.expiry);
    transfer.expiry = clock.startTimer(() => transfers.delete(id), KEPT);
    transfers.set(id, transfer);
    return { transfer: id };
  },
});

function takeBytes(id = 0, described: Described[]): Blob {
  const transfer = transfersUnderWay().get(id);
  transfersUnderWay().delete(id);
  clock.stopTimer(transfer?.expiry);
  if ((transfer?.size ?? 0) !== described.reduce((sum, { size }) => sum + size, 0)) throw lost();
  return new Blob(transfer?.pieces);
}

/** By the arguments of the call that they came for, so that they are freed with it however it ends. */
const arrived = new WeakMap<object, Blob>();

export const upload = act({
  args: { selector: 'name', files: 'array', $transfer: 'number?' },
  aim({ selector, files, $transfer }) {
    arrived.set(files, takeBytes($transfer, files as Described[]));
    return {
      selector,
      choose(candidates) {
        const input = fileInputOf(candidates[0]);
        if (!input) return toPress(candidates);
        // It is nearly always hidden, behind something that looks better.
        if (input.disabled || closest(input, '[inert],fieldset:disabled'))
          throw new NotYet(`${describeElement(input)} is disabled`);
        return candidates[0];
      },
    };
  },
  async gesture({ element }, { files: described }, stage) {
    let end = 0;
    const files = (described as Described[]).map(({ name, mimeType = mediaTypeOf(name), size }) => {
      const bytes = arrived.get(described)?.slice(end, (end += size));
      return new (viewOf(element).File)(bytes ? [bytes] : [], name, { type: mimeType });
    });
    const result = { uploaded: files.map(({ name, type, size }) => ({ name, mimeType: type, size })) };
    const input = fileInputOf(element);
    if (input) {
      chooseFiles(input, files);
      return { ...result, via: 'input' };
    }
    // A click on anything else may do something unasked, so a drop is tried first.
    const isButton = matches(element, 'button,a,[role=button],[role=menuitem]');
    if (!isButton && (await dropFiles(element, files))) return { ...result, via: 'drop' };
    if (await chooseThrough(element, files, stage)) return { ...result, via: 'chooser' };
    if (isButton && element.isConnected && (await dropFiles(element, files))) return { ...result, via: 'drop' };
    throw refuse(
      `Nothing was uploaded: ${describeElement(element)} took no drop, and a click on it opened no file chooser`,
    );
  },
});
