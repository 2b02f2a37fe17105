// What a tool's file says of it. The checks of its permission and its arguments follow from that.

import { ours } from '../base/authorship.js';
import { quote } from '../base/mask.js';
import { type Fields, refuse } from '../base/util.js';
import { explainDenial } from '../host/permissions.js';
import type { Permission } from '../types.js';
import type { Call } from './page.js';

interface Kinds {
  string: string;
  /** A string, where an empty one counts as absent. */
  name: string;
  number: number;
  boolean: boolean;
  object: object;
  array: unknown[];
  /** Any JSON. Only here is `null` a value. */
  any: unknown;
}

/** Each argument's kind, with `?` after it where it may be left out. */
export type Shape = Record<string, keyof Kinds | `${keyof Kinds}?`>;

export type Args<Declared extends Shape> = {
  [Name in keyof Declared]: Declared[Name] extends `${infer Kind extends keyof Kinds}?`
    ? Kinds[Kind] | undefined
    : Kinds[Declared[Name] & keyof Kinds];
};

export interface Tool<Declared extends Shape = Shape> {
  /** Absent where none is needed, or where it depends on the arguments. */
  needs?: Permission;
  /** It calls `mayStart` itself, after waits of its own. */
  startsLater?: boolean;
  /** Its result is the app's own text, or is not for the client, so `meanwhile` waits for the next. */
  leavesMeanwhile?: boolean;
  /** It goes on with another command's work, and so waits for no edit. */
  isSequel?: boolean;
  args?: Declared;
  run(args: Args<Declared>, call: Call): unknown;
}

export const tool = <const Declared extends Shape>(definition: Tool<Declared>): Tool<Declared> => definition;

export function demand(flag: Permission, { page, isAgent }: Call): void {
  if (page.host.allows(flag)) return;
  const { reason, remedy } = explainDenial(flag, isAgent);
  throw refuse(reason, { remedy: ours(remedy) });
}

/** The relay checks arguments too, but it may be newer than the page, and a program that embeds it may send anything. */
export function checkArguments(shape: Shape, params: Fields, isAgent: boolean): Args<Shape> {
  // Names that start with $ pass between relay and page, and an older page may ignore them.
  const isPublic = (name: string): boolean => !name.startsWith('$');
  const unknown = Object.keys(params).find((name) => isPublic(name) && !Object.hasOwn(shape, name));
  if (isAgent && unknown !== undefined) {
    const known = Object.keys(shape).filter(isPublic).join(', ');
    throw refuse(`The page's bridge is too old for ${quote(unknown, 40)}. Update it. It knows: ${known}`);
  }
  const args: Fields = {};
  for (const [name, declared] of Object.entries(shape)) {
    const kind = declared.replace('?', '');
    const type = kind === 'name' ? 'string' : kind;
    const value = params[name];
    if (value === undefined || (value === null && kind !== 'any') || (value === '' && kind === 'name')) {
      if (kind === declared) throw refuse(`"${name}" is required`);
    } else if (kind === 'any' || typeof value === type || (kind === 'array' && Array.isArray(value))) {
      args[name] = value;
    } else {
      throw refuse(`"${name}" must be of type ${type}`);
    }
  }
  return args;
}
