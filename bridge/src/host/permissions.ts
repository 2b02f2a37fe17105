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
  'copyLogin',
  'readServerLog',
  'watchPerson',
  'mockNetwork',
  'useStorage',
];

export const denial = (flag: Permission): string => `Permission denied: ${flag}`;

const remedyFor = (flag: Permission): string =>
  `Set permissions: { ${flag}: true } in wuMcp() in the dev server's config, or in wu.ai.init()`;

/** A denial for an agent, which can edit the app's set-up or ask the developer to. */
export const denialWithRemedy = (flag: Permission): string => `${denial(flag)}. ${remedyFor(flag)}`;

/** WU documents the exact words, and its users' programs compare them. So in the classic profile the remedy is apart. */
export const explainDenial = (flag: Permission, isAgent: boolean): { reason: string; remedy?: string } =>
  isAgent ? { reason: denialWithRemedy(flag) } : { reason: denial(flag), remedy: remedyFor(flag) };
