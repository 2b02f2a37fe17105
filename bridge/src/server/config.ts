// WU's configuration object, to and from the variables that the core reads.

import { closeSync, openSync, readSync } from 'node:fs';
import { inspect } from 'node:util';
import { Core, toJson } from './core.js';

export type Variables = Record<string, string | undefined>;

export interface WuMcpConfig {
  readonly host: string;
  readonly port: number;
  readonly timeout: number;
  readonly authTimeout: number;
  readonly maxPayload: number;
  readonly token: string | null;
  readonly insecure: boolean;
  readonly allowedOrigins: ReadonlySet<string> | null;
}

/** What the core has made of the variables. */
export interface Settings extends Omit<WuMcpConfig, 'token' | 'insecure' | 'allowedOrigins'> {
  listenHost: string;
  origins: string[] | null;
}

/** A setting that is not valid. */
export class ConfigError extends Error {}

/** Holds our variables that WU's object has no field for, such as the profile. A spread keeps it. */
const MORE = Symbol('more variables');
const HAS_FIELD = /^WU_MCP_(HOST|PORT|TIMEOUT|AUTH_TIMEOUT|MAX_PAYLOAD|TOKEN|TOKEN_FILE|INSECURE|ORIGINS)$/;
const LARGEST_TOKEN_FILE = 1 << 20;

const ownIn = (env: Variables): [string, string][] =>
  Object.entries(env).flatMap(([name, value]) =>
    name.startsWith('WU_MCP_') && value !== undefined && value !== null
      ? [[name, String(value)] as [string, string]]
      : [],
  );

/** As Rust writes a `Result`. An error has no path in it, since someone may have put the token there. */
function readTokenFile({ WU_MCP_TOKEN_FILE: path = '' }: Variables): { Ok: string } | { Err: string } {
  let file;
  try {
    const bytes = Buffer.allocUnsafe(LARGEST_TOKEN_FILE);
    const length = readSync((file = openSync(path.trim(), 'r')), bytes);
    return { Ok: new TextDecoder('utf-8', { fatal: true }).decode(bytes.subarray(0, length)) };
  } catch (error) {
    return { Err: String((error as NodeJS.ErrnoException).code) };
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Makes the relay in `core`, or throws what is wrong with the variables. */
export function configure(core: Core, env: Variables, tokenFile = readTokenFile(env)): Settings {
  core.call('configure', 0, toJson({ variables: Object.fromEntries(ownIn(env)), tokenFile }));
  const settings = core.json<Settings & { error?: string }>();
  if (settings.error) throw new ConfigError(settings.error);
  return settings;
}

/** Reads and checks the `WU_MCP_*` variables. Throws for one that is not valid. */
export function loadConfig(env: Variables = process.env): WuMcpConfig {
  const tokenFile = readTokenFile(env);
  const { host, port, timeout, authTimeout, maxPayload, origins } = configure(new Core(), env, tokenFile);
  const more = ownIn(env).filter(([name]) => !HAS_FIELD.test(name));
  const config: WuMcpConfig = {
    host,
    port,
    timeout,
    authTimeout,
    maxPayload,
    token: 'Ok' in tokenFile ? tokenFile.Ok.trim() : env.WU_MCP_TOKEN?.trim() ? env.WU_MCP_TOKEN : null,
    insecure: env.WU_MCP_INSECURE?.trim() === '1',
    allowedOrigins: origins && new Set(origins),
    ...(more.length && { [MORE]: Object.freeze(Object.fromEntries(more)) }),
  };
  const withoutToken = (): object => ({ ...config, token: config.token && '[REDACTED]' });
  return Object.freeze(Object.defineProperty(config, inspect.custom, { value: withoutToken }));
}

/** Port 0, which a variable may not be, is left to whoever listens. */
export function variablesOf(config: Partial<WuMcpConfig> & { [MORE]?: Variables }): Variables {
  if (typeof config !== 'object' || !config) throw new TypeError('Give the configuration that loadConfig() returns');
  // An empty variable counts as unset, and so would let in every loopback origin.
  const origins = config.allowedOrigins && [...config.allowedOrigins];
  if (origins?.length === 0)
    throw new ConfigError('allowedOrigins must name an origin, or be null for any on loopback');
  return {
    ...config[MORE],
    WU_MCP_HOST: config.host,
    WU_MCP_PORT: config.port === 0 ? undefined : config.port?.toString(),
    WU_MCP_TIMEOUT: config.timeout?.toString(),
    WU_MCP_AUTH_TIMEOUT: config.authTimeout?.toString(),
    WU_MCP_MAX_PAYLOAD: config.maxPayload?.toString(),
    WU_MCP_TOKEN: config.token ?? undefined,
    WU_MCP_INSECURE: config.insecure ? '1' : undefined,
    WU_MCP_ORIGINS: origins?.join(),
  };
}
