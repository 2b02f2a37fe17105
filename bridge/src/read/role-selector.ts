// Reads `role=button[name="Save"]`, as Playwright writes it.

import { quote } from '../base/mask.js';
import { refuse } from '../base/util.js';
import type { Entry } from './items.js';

export interface RoleSelector {
  fits(entry: Pick<Entry, 'role' | 'name' | 'marks'>): boolean;
  /** Which of several, from `>> nth=1`. */
  place?: number;
}

const WHOLE = /^role\s*=\s*([\w-]+)\s*(.*?)\s*(?:>>\s*nth\s*=\s*(-?\d+))?$/is;
const CLAUSE =
  /\[\s*([\w-]+)\s*(?:([*^$]?=)\s*(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([^\]"']+?))\s*(?:(?<=["'])\s*([is]))?\s*)?\]\s*/gisy;
const STATES = ['checked', 'disabled', 'expanded', 'level', 'pressed', 'selected'];

const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim().normalize();

function nameTest(operator: string, wanted: string, ignoresCase: boolean): (name: string) => boolean {
  const fold = (text: string): string => (ignoresCase ? tidy(text).toLowerCase() : tidy(text));
  const method = ({ '*=': 'includes', '^=': 'startsWith', '$=': 'endsWith' } as const)[operator];
  return (name) => (method ? fold(name)[method](fold(wanted)) : fold(name) === fold(wanted));
}

/** Gives nothing for another kind of selector. */
export function parseRoleSelector(selector: string): RoleSelector | undefined {
  if (!/^\s*role\s*=/i.test(selector)) return undefined;
  const invalid = (why: string): Error =>
    refuse(`${quote(selector, 200)} ${why}. Write it as role=button[name="Save"], or [name*="sav" i] for a part`);
  const [, role, rest = '', place] = WHOLE.exec(selector.trim()) ?? [];
  const clauses = [...rest.matchAll(CLAUSE)];
  if (!role || clauses.map(([clause]) => clause).join('') !== rest) throw invalid('cannot be read');

  const tests = clauses.map(([, written = '', operator = '=', double, single, bare, flag]): RoleSelector['fits'] => {
    const key = written.toLowerCase();
    const value = (double ?? single)?.replace(/\\(.)/gs, '$1') ?? bare;
    if (STATES.includes(key)) {
      const stateOf = (marks: string[]): string =>
        marks.includes(key) ? 'true' : (marks.find((mark) => mark.startsWith(`${key}=`))?.split('=')[1] ?? 'false');
      return ({ marks }) => stateOf(marks) === (value ?? 'true');
    }
    if (key !== 'name' || value === undefined) throw invalid(`may have a name and ${STATES.join(', ')}`);
    if (bare?.startsWith('/')) throw invalid('has a regular expression, which is not supported');
    const isNamed = nameTest(operator, value, flag?.toLowerCase() === 'i');
    return ({ name }) => isNamed(name);
  });
  return {
    fits: (entry) => entry.role === role.toLowerCase() && tests.every((test) => test(entry)),
    place: place === undefined ? undefined : Number(place),
  };
}
