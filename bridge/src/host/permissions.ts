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
  `${denial(flag)}. Set permissions: { ${flag}: true } in wuMcp() in the dev server's config, or in wu.ai.init()`;
