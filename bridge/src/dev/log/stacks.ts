// The stacks in the dev server's log, as lines of the project's files. Some frameworks have mapped them, and some not.

import { isAbsolute, relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { decodedMappings, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { type Frame, frameOn } from '../../source/frame.js';
import { isInside } from '../saves/named-file.js';
import { changeTimeOf } from '../saves/saves.js';
import { runningMaps } from './running-maps.js';

export interface Folders {
  project: string;
  /** Where a relative path in a stack begins. */
  served: string;
}

export interface Mapped {
  text: string;
  /** Of the first frame in the app's own code. */
  place?: string;
}

interface Place {
  file: string;
  line: number;
  column: number;
  doubt?: string;
}

/** Node adds ` {` to the last frame of an error that has fields. */
const frameIn = (line: string): Frame | undefined => frameOn(line.replace(/ \{$/, ''));

const isOnDisk = (url: string): boolean => url.startsWith('file:///') || isAbsolute(url);
const fileOf = (url: string): string => (url.startsWith('file:///') ? fileURLToPath(url) : url.replace(/\?.*/s, ''));
const isLibrary = (url: string): boolean => /^node:|(^|[/\\])node_modules[/\\](?!\.)|\.pnpm/.test(url);
const spellingsOf = (url: string): string[] => [url, pathToFileURL(fileOf(url)).href];

/** A mapped frame always lies where a piece of the source begins. */
function mayBeMapped(map: TraceMap, { line, column }: Frame): boolean {
  const isThere = (piece: number[]): boolean => piece[2] === line - 1 && [column - 1, column].includes(piece[3] ?? -1);
  return decodedMappings(map).some((pieces) => pieces.some(isThere));
}

const mayBeUnmapped = (map: TraceMap, { line, column }: Frame): boolean =>
  !!decodedMappings(map)[line - 1]?.some(([start]) => start === column - 1);

/** Gives the place of each frame in one message. A script that runs under its source's own name may be either. */
function placer(frames: Frame[], mapOf: (frame: Frame) => TraceMap | undefined): (frame: Frame) => Place {
  const ambiguous = frames.flatMap((frame) => {
    const map = mapOf(frame);
    const isOwnSource = map?.resolvedSources.some((source) => fileOf(source) === fileOf(frame.url));
    return map && isOwnSource ? [{ frame, map }] : [];
  });
  const areMapped = ambiguous.every(({ map, frame }) => mayBeMapped(map, frame));
  const areUnmapped = ambiguous.every(({ map, frame }) => mayBeUnmapped(map, frame));
  return (frame) => {
    const [map, written] = [mapOf(frame), { ...frame, file: fileOf(frame.url) }];
    if (!map) return written;
    const { source, line, column } = originalPositionFor(map, { line: frame.line, column: frame.column - 1 });
    if (areMapped && ambiguous.some((one) => one.frame === frame))
      return { ...written, doubt: areUnmapped && line !== frame.line ? 'unsure' : undefined };
    return source === null ? { ...written, doubt: 'not mapped' } : { file: fileOf(source), line, column: column + 1 };
  };
}

function mapMessage(text: string, at: number, maps: Map<string, TraceMap>, { project, served }: Folders): Mapped {
  const lines = text.split('\n').map((line) => ({ line, frame: frameIn(line) }));
  const mapOf = ({ url }: Frame): TraceMap | undefined =>
    isOnDisk(url) ? spellingsOf(url).flatMap((one) => maps.get(one) ?? [])[0] : undefined;
  const placeOf = placer(
    lines.flatMap(({ frame }) => frame ?? []),
    mapOf,
  );
  const written: string[] = [];
  let [first, folded] = [undefined as string | undefined, 0];
  for (const { line, frame } of [...lines, { line: undefined, frame: undefined }]) {
    const place = frame && !isLibrary(frame.url) ? placeOf(frame) : undefined;
    const file = place && resolve(served, place.file);
    const changedAt = file && isInside(project, file) && !/node_modules/.test(file) ? changeTimeOf(file) : undefined;
    if (frame && changedAt === undefined) {
      folded++;
      continue;
    }
    if (folded) written.push(`    … ${folded} ${folded === 1 ? 'frame' : 'frames'} outside the app's code`);
    folded = 0;
    if (!frame || !place || !file) {
      written.push(line ?? '');
      continue;
    }
    const path = relative(project, file).replaceAll(sep, '/');
    const isBuilt = path.split('/').some((part) => /^\.(?!server$|client$)/.test(part));
    const doubt = place.doubt ?? (isBuilt ? 'not mapped' : Number(changedAt) > at ? 'before an edit' : undefined);
    const where = `${path}:${place.line}:${place.column}`;
    written.push(`    at ${frame.name ? `${frame.name} (${where})` : where}${doubt ? ` [${doubt}]` : ''}`);
    first ??= `${path}:${place.line}${doubt ? `, ${doubt}` : ''}`;
  }
  return { text: written.join('\n').trimEnd(), place: first };
}

export async function mapMessages(messages: { text: string; at: number }[], folders: Folders): Promise<Mapped[]> {
  const frames = messages.flatMap(({ text }) => text.split('\n').flatMap((line) => frameIn(line) ?? []));
  const urls = frames.map(({ url }) => url).filter((url) => isOnDisk(url) && !isLibrary(url));
  const maps = urls.length ? await runningMaps(new Set(urls.flatMap(spellingsOf))) : new Map<string, TraceMap>();
  return messages.map(({ text, at }) => mapMessage(text, at, maps, folders));
}
