// A file that we name is on disk, and the line there has what we say it has.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Nothing for a source that is marked as unsure, or is no file. */
export function parseSource(source = '') {
  const [, path, line] = /^([^<].*?\.\w+)(?::(\d+))?$/.exec(source) ?? [];
  return path ? { path, line: Number(line) || undefined } : undefined;
}

/** `isThere` is given the line and those that follow it. */
function checkLine(project, source, what, isThere) {
  const { path, line } = parseSource(source) ?? {};
  if (!path) return [];
  if (!existsSync(join(project, path))) return [`${what} is said to be in ${path}, which the project does not have`];
  const lines = readFileSync(join(project, path), 'utf8')
    .split('\n')
    .slice(line - 1);
  return !line || isThere(lines[0] ?? '', lines) ? [] : [`${what} is said to be at ${source}: ${lines[0]?.trim()}`];
}

/** A component's tag may be any name that the file has for it. A library's function may make the element, too. */
const COMPONENT_TAG = /<([A-Z_]|\w+[.-]|component\b|transition\b|svelte:)|(Render|createElement|\bh)\(/;

export function checkComponent({ component, via, owners = [] }, tag, project) {
  const hasTag = (line) => COMPONENT_TAG.test(line) || (!via && new RegExp(`<${tag}(?![\\w-])`, 'i').test(line));
  return [
    ...checkLine(project, component?.source, via ? `<${via.name}>` : `<${tag}>`, hasTag),
    ...owners.flatMap(({ name, source }) =>
      checkLine(project, source, `a component in ${name}`, (line) => COMPONENT_TAG.test(line)),
    ),
  ];
}

/** A build may add to a selector, and a preprocessor may join its names. So a name of ours must hold one of the file's. */
export const checkRuleLines = ({ rules = [] }, project) =>
  rules.flatMap(({ selector, source }) =>
    checkLine(project, source, `the rule ${selector}`, (line, lines) => {
      const names = line.split('{')[0].match(/[\p{L}\d_-]+|[*&]/gu) ?? [];
      const startsRule = /^[^;}]*\{/.test(lines.slice(0, 200).join(' ')) || /\{/.test(line);
      return startsRule && (line.length > 2000 || names.some((name) => name === '&' || selector.includes(name)));
    }),
  );

export function checkThrow(error, project) {
  const source = /\(([^(]*)\)$/.exec(error)?.[1];
  if (!parseSource(source)?.line) return [`a throw has no line: ${error}`];
  return checkLine(project, source, 'a throw', (line) =>
    line.includes(`throw new Error('${/planted \d+/.exec(error)}')`),
  );
}
