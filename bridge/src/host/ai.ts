import { messageOf } from '../base/util.js';
import type { Action, ActionContext, Ai, ExecuteOptions, Permission, Store } from '../types.js';
import type { Bus } from './bus.js';
import type { RunOptions } from './host.js';
import { denial, PERMISSIONS } from './permissions.js';
import { findFault, toSchema } from './schema.js';

const CONFIRM_TIMEOUT = 30_000;
const SOURCE = 'wu-ai';

/** The registry of actions, with the checks that stand between a caller and a handler. */
export function createAi(store: Store, bus: Bus, onChange: () => void): { ai: Ai; awaitsConsent: () => boolean } {
  const actions = new Map<string, { action: Action; schema: object }>();
  const confirmations = new Map<string, (confirmed: boolean) => void>();
  let granted = new Set<Permission>(['executeActions']);
  let confirmationCount = 0;

  function demand(flags: readonly Permission[]): void {
    const missing = flags.find((flag) => !granted.has(flag));
    if (missing !== undefined) throw new Error(denial(missing));
  }

  function askUser(action: string, params: object, signal: AbortSignal): Promise<boolean> {
    const callId = `confirm_${++confirmationCount}`;
    return new Promise((resolve) => {
      const refuse = (): void => ai.rejectTool(callId);
      const timer = setTimeout(refuse, CONFIRM_TIMEOUT);
      signal.addEventListener('abort', refuse);
      confirmations.set(callId, (confirmed) => {
        confirmations.delete(callId);
        clearTimeout(timer);
        signal.removeEventListener('abort', refuse);
        resolve(confirmed);
        bus.emit('ai:tool:settled', { callId, confirmed }, SOURCE);
      });
      bus.emit('ai:tool:confirm', { callId, action, params }, SOURCE);
    });
  }

  function contextFor(
    declared: Permission[],
    signal: AbortSignal,
    progress: ExecuteOptions['progress'],
  ): ActionContext {
    const context: ActionContext = { signal, progress: progress ?? (() => undefined) };
    if (declared.includes('readStore')) context.getState = (path): unknown => store.get(path);
    if (declared.includes('writeStore')) context.setState = (path, value) => store.set(path, value);
    if (declared.includes('emitEvents')) context.emit = (event, data) => void bus.emit(event, data, SOURCE);
    if (declared.includes('network')) context.fetch = (input, init) => fetch(input, { signal, ...init });
    return context;
  }

  async function run(name: string, params: object, options: RunOptions): Promise<unknown> {
    const { signal = new AbortController().signal, progress, mayStart } = options;
    demand(['executeActions']);
    const registered = actions.get(name);
    if (!registered) throw new Error(`Action '${name}' not registered`);
    const { action, schema } = registered;
    const declared: Permission[] = ['executeActions', ...(action.permissions ?? [])];
    demand(declared);
    declared.push(...(action.permissionsWhen?.(params) ?? []));
    demand(declared);
    const fault = findFault(schema, params);
    if (fault) throw new Error(fault);
    signal.throwIfAborted();
    if (action.confirm) {
      if (!(await askUser(name, params, signal))) throw new Error('User denied action');
      await mayStart?.();
      // A flag may have been turned off while the user was deciding.
      demand(declared);
    }
    return action.handler(params, contextFor(declared, signal, progress));
  }

  const ai: Ai = {
    init({ permissions = {} } = {}) {
      ai.permissions.configure(permissions);
      return ai;
    },
    permissions: {
      configure(flags) {
        for (const [flag, on] of Object.entries(flags) as [Permission, unknown][]) {
          if (!PERMISSIONS.includes(flag)) {
            console.warn(`[wu-mcp-bridge] Unknown permission "${flag}". The flags are ${PERMISSIONS.join(', ')}`);
          } else if (on === true) granted.add(flag);
          else granted.delete(flag);
        }
        onChange();
      },
      check: (flag) => granted.has(flag),
    },
    action(name, action) {
      if (typeof name !== 'string' || !name) throw new TypeError('An action needs a name');
      if (typeof action?.handler !== 'function') throw new TypeError(`Action '${name}' needs a handler function`);
      actions.set(name, { action, schema: toSchema(action.parameters) });
      onChange();
      return ai;
    },
    removeAction(name) {
      if (actions.delete(name)) onChange();
      return ai;
    },
    tools: () =>
      [...actions].map(
        ([
          name,
          {
            action: { description, annotations },
            schema,
          },
        ]) => ({
          name,
          description: description ?? `Runs the page's action ${name}`,
          parameters: schema,
          ...(annotations && { annotations }),
        }),
      ),
    async execute(name, params, options) {
      try {
        const result = await run(name, params ?? {}, options ?? {});
        return result === undefined ? { success: true } : { success: true, result };
      } catch (error) {
        return { success: false, reason: messageOf(error) };
      }
    },
    confirmTool: (callId) => confirmations.get(callId)?.(true),
    rejectTool: (callId) => confirmations.get(callId)?.(false),
    destroy() {
      for (const settle of [...confirmations.values()]) settle(false);
      actions.clear();
      granted = new Set(['executeActions']);
      onChange();
    },
  };
  return { ai, awaitsConsent: () => confirmations.size > 0 };
}
