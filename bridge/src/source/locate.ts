// Where a frame's code is in the files as they are now, which may have been edited since it ran.

import { clock } from '../base/native-clock.js';
import { whileConnected } from '../page/connection-state.js';
import { isLibrary, pathOf } from './files.js';
import type { Frame } from './frame.js';
import type { Original } from './maps.js';
import { movedLine } from './moved-line.js';
import { askProject, NOT_IN_PROJECT } from './project.js';
import { lineIn, loadTimeOf, ON_SERVER, type Script, type Scripts } from './scripts.js';

const MOST_KEPT = 100;

/** `doubt` says why the line may not be the one in the file on disk. */
export type Located = Original & { doubt?: string };

interface Reading {
  place: Original;
  script: Script;
  time: number;
}

/** What each frame was first mapped to. After an edit, the map that did that is gone. */
const readings = whileConnected(() => new Map<string, Reading>());

/** Without its map, which for a library is large. */
export const isLibraryFrame = ({ url }: Frame): boolean =>
  isLibrary(pathOf(url)) || !(/^(https?|webpack[\w-]*|file):/.test(url) || ON_SERVER.test(url));

async function locateAgain(scripts: Scripts, { place, script }: Reading): Promise<Located> {
  const found = await askProject(scripts.page, place);
  const line = found ? found.line : (await scripts.at(script.url))?.code === script.code ? place.line : undefined;
  return {
    ...place,
    path: found?.path ?? place.path,
    line: line ?? place.line,
    doubt: line ? undefined : 'before an edit',
  };
}

/** `time` is when the code ran. Gives nothing where the frame cannot be mapped. */
export async function locate(scripts: Scripts, frame: Frame, time: number): Promise<Located | undefined> {
  const { url, column, raw } = frame;
  const [known, codeTime] = [readings(), loadTimeOf(url) ?? time];
  const earlier = known.get(raw);
  if (earlier && earlier.time >= codeTime) return locateAgain(scripts, earlier);

  const [script, loaded] = await Promise.all([
    scripts.at(url),
    isLibraryFrame(frame) ? undefined : scripts.asLoaded(url),
  ]);
  const line = script && (loaded ? movedLine(loaded, script.code, frame.line) : lineIn(script, frame.line));
  if (!script || !line) return undefined;
  const original = await script.originalAt(line, column);
  if (original?.isLibrary) return original;
  const place = original ?? { path: pathOf(url), text: script.code, line, column, isLibrary: false };
  const found = await askProject(scripts.page, place);
  // A script with no map may be the very file on disk.
  if (!original && !found?.isSame) return undefined;
  if (!loaded && Number(found?.changedAt) > codeTime) return undefined;
  if (found && !found.line)
    return { ...place, ...found, line: place.line, doubt: found.path ? 'unsure' : NOT_IN_PROJECT };
  known.set(raw, { place, script, time: clock.wallTime() });
  if (known.size > MOST_KEPT) known.delete(known.keys().next().value as string);
  return { ...place, ...found };
}
