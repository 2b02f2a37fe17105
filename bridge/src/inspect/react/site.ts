// Where an element is written. React's own note of that is trusted only until a hot update may have outdated it.

import { isLibrary, lineAt, urlOfFile } from '../../source/files.js';
import { type Frame, frameOn } from '../../source/frame.js';
import { isLibraryFrame } from '../../source/locate.js';
import { pathOfFile, type Place } from '../../source/project.js';
import { appScriptUrls, lineIn, type Script, type Scripts } from '../../source/scripts.js';
import { nameOfType } from '../preview.js';
import {
  authorOf,
  codeOf,
  currentLineOf,
  type Fiber,
  heldElementOf,
  isAppsCode,
  isUntracked,
  type Made,
  mayBeHotUpdated,
  type Written,
} from './fibers.js';
import type { JsxCall, JsxCalls } from './jsx-calls.js';

const MOST_FIBERS = 5000;
const MOST_SEARCHED = 60;

export interface Site {
  /** It has no line where that is not certain. */
  place?: Place;
  /** The app's line ran inside a library's component, as a render prop does. */
  isBorrowed?: boolean;
  script?: Script;
}

const parsed = new WeakMap<Script, JsxCalls>();

/** The parser is code of its own, which most inspections do not need. */
async function callsIn(script: Script): Promise<JsxCalls | undefined> {
  try {
    if (!parsed.has(script)) parsed.set(script, new (await import('./jsx-calls.js')).JsxCalls(script.code));
    return parsed.get(script);
  } catch {
    return undefined;
  }
}

function placeAt(script: Script, offset: number): Promise<Place | undefined> {
  return script.originalAt(lineAt(script.code, offset), offset - script.code.lastIndexOf('\n', offset));
}

const isHotUpdated = (line: Fiber[]): boolean => line.some((one) => isAppsCode(one) && mayBeHotUpdated(one));

const tagAt = ({ node }: JsxCall): number => node.arguments[0]?.start ?? node.start;

/** The frames between React's own at the top and at the bottom. */
function framesIn(stack: Error | null | undefined): { frames: Frame[]; isWhole: boolean } {
  const lines = (stack?.stack ?? '').split('\n');
  const bottom = lines.findIndex((line) => /react.stack.bottom.frame/.test(line));
  const frames = lines.slice(0, bottom < 0 ? undefined : bottom).flatMap((line) => frameOn(line) ?? []);
  return { frames: frames.slice(1), isWhole: bottom >= 0 };
}

/** The one call in the script that fits the element. `suspect` is the offset that the element's stack gives. */
async function search(script: Script, line: [Fiber, ...Fiber[]], suspect = -1): Promise<Place | undefined> {
  const [fiber] = line;
  const [calls, held] = [await callsIn(script), heldElementOf(line)];
  const made: Made = held ?? { type: fiber.elementType, props: fiber.memoizedProps };
  const fitting = calls?.all.filter((call) => calls.makes(call, made)) ?? [];
  const placed = fitting.filter((call) => calls?.isPlaced(call, made, line));
  const running = codeOf(authorOf(line)?.type);
  const from = running ? script.code.indexOf(running) : -1;
  // Only a held element's stack is from the last render.
  const isNoted = (call: JsxCall): boolean => call.node.start <= suspect && suspect < tagAt(call);
  const noted = held && from >= 0 ? fitting.find(isNoted) : undefined;
  const name = nameOfType(fiber.elementType) ?? '';
  const narrowings: ((call: JsxCall) => boolean)[] = [
    ({ outer }) => !!outer,
    ({ node }) => from >= 0 && from <= node.start && node.end <= from + running.length,
    ({ tag }) => tag.split(/\W+/).includes(name),
  ];
  const [found, other] = noted
    ? [noted]
    : narrowings.reduce((left, holds) => (left.some(holds) ? left.filter(holds) : left), placed);
  if (found && !other) return placeAt(script, tagAt(found));
  const place = found
    ? await placeAt(script, tagAt(found))
    : from < 0
      ? undefined
      : await placeAt(script, from + (running.length >> 1));
  return place && { path: place.path, text: place.text };
}

/** The script that has a component's code: one that its other elements name, or else one of the page's. */
async function scriptOf(scripts: Scripts, owner: Fiber, root: Fiber): Promise<Script | undefined> {
  const [name, running, fibers] = [nameOfType(owner.type) ?? '', codeOf(owner.type), [root]];
  let named: Frame[] = [];
  for (let seen = 0, one; !named.length && seen < MOST_FIBERS && (one = fibers.pop()); seen++) {
    if (one._debugOwner?.type === owner.type && !isUntracked(one._debugStack)) named = framesIn(one._debugStack).frames;
    fibers.push(...[one.sibling, one.child].filter((next) => !!next));
  }
  const loaded = appScriptUrls()
    .reverse()
    .sort((a, b) => Number(b.includes(name)) - Number(a.includes(name)));
  for (const url of [...named.map((frame) => frame.url), ...loaded].slice(0, MOST_SEARCHED)) {
    const script = await scripts.at(url);
    if (script?.code.includes(running)) return script;
  }
  return undefined;
}

/** Some dev servers count lines after they have put code of their own at the top. Then the map knows better. */
async function siteInReact18(scripts: Scripts, line: [Fiber, ...Fiber[]], written: Written): Promise<Site> {
  const { fileName, lineNumber, columnNumber } = written;
  const [path, url] = [pathOfFile(fileName), urlOfFile(fileName)];
  const script = url ? await scripts.at(url) : undefined;
  const calls = script && (await script.map()) && (await callsIn(script));
  if (!script || !calls) return { place: { path, line: lineNumber } };
  const noted = calls.all.find((call) => calls.isWrittenAt(call, lineNumber, columnNumber));
  const author = authorOf(line);
  const isCurrent = !isHotUpdated(line) && (!isAppsCode(author) || script.code.includes(codeOf(author?.type)));
  const place = await (noted && isCurrent ? placeAt(script, tagAt(noted)) : search(script, line, noted?.node.start));
  return { place: place ?? { path }, script };
}

function offsetOf({ code }: Script, line: number, column: number): number {
  return code.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
}

/** A server's code cannot be had, so its map is believed only where it points at a tag of the right name. */
function ifAtTag(place: Place & { column: number }, fiber: Fiber): Place {
  const rest = place.text?.split('\n')[(place.line ?? 0) - 1]?.slice(place.column - 1) ?? '';
  const name = nameOfType(fiber.elementType) ?? fiber.name;
  return /^<([\w.-]+)/.exec(rest)?.[1] === name ? place : { path: place.path, text: place.text };
}

/** Where the app's own code has this element, if it does. */
export async function siteOf(scripts: Scripts, given: Fiber): Promise<Site | undefined> {
  const line = 'tag' in given ? currentLineOf(given) : ([given] as [Fiber]);
  const [fiber] = line;
  if (fiber._debugSource)
    return isLibrary(fiber._debugSource.fileName)
      ? undefined
      : siteInReact18(scripts, line, heldElementOf(line)?._source ?? fiber._debugSource);
  const owner = authorOf(line);
  const stacks = [heldElementOf(line)?._debugStack, fiber._debugStack, fiber.debugStack].filter(Boolean);
  const stack = stacks.find((one) => !isUntracked(one));
  if (!stack) {
    if (!owner || !stacks.length || !isAppsCode(owner)) return undefined;
    const script = await scriptOf(scripts, owner, line.at(-1) as Fiber);
    return { place: script && (await search(script, line)), script };
  }

  const { frames, isWhole } = framesIn(stack);
  const located = await Promise.all(
    frames.map(async (frame) => {
      const script = isLibraryFrame(frame) ? undefined : await scripts.at(frame.url);
      if (!script || !(await script.map())) return undefined;
      const at = lineIn(script, frame.line) ?? 1;
      const place = await script.originalAt(at, frame.column);
      return { script, place, offset: offsetOf(script, at, frame.column) };
    }),
  );
  const running = isAppsCode(owner) ? codeOf(owner?.type) : '';
  const isOutdated =
    !owner ||
    isHotUpdated(line) ||
    !located.some((one) => one && (!one.script.code || one.script.code.includes(running)));
  // An outdated frame may land anywhere in a bundle, even in a library's part of it.
  const isOwn = (one: (typeof located)[number]): boolean =>
    !!one && (one.place ? !one.place.isLibrary || (isOutdated && !!running) : isOutdated);
  const own = located.find(isOwn);
  if (!own) return undefined;
  const { script, place, offset } = own;
  const isBorrowed = isWhole && !isOwn(located.at(-1));
  if (!script.code) return { place: place && ifAtTag(place, fiber), isBorrowed };
  if (!isOutdated) return { place, isBorrowed, script };
  // An update may come as a script of its own, and leave the bundle as it was.
  const patch =
    owner && !script.code.includes(running) ? await scriptOf(scripts, owner, line.at(-1) as Fiber) : undefined;
  const found = await (patch ? search(patch, line) : search(script, line, offset));
  return { place: found ?? (place && { path: place.path }), isBorrowed, script: patch ?? script };
}
