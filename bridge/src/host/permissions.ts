import type { Permission } from '../types.js';

export const PERMISSIONS: readonly Permission[] = [
  'executeActions',
  'readStore',
  'writeStore',
  'emitEvents',
  'readDOM',
  'modifyDOM',
  'readDiagnostics',
  'navigate',
  'network',
  'readComponents',
  'readBodies',
  'runScripts',
];

export const denial = (flag: Permission): string => `Permission denied: ${flag}`;

/** A denial for an agent, which can edit the app's set-up or ask the developer to. */
export const denialWithRemedy = (flag: Permission): string =>
  `${denial(flag)}. Add ${flag}: true to the wu-mcp permissions in the dev server's ` +
  `config, or call wu.ai.permissions.configure({ ${flag}: true }) in the page`;
