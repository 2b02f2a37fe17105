export type Entry = [key: string, value: string];
/** `null` removes the key. */
export type Change = [key: string, value: string | null];

export interface Area {
  entries(): Entry[];
  /** Throws a refusal that names what could not be done. */
  change(changes: Change[]): void;
}
