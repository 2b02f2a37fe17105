type Method = (this: unknown, ...args: unknown[]) => unknown;
type Around = (proceed: () => unknown, args: unknown[], self: unknown) => unknown;

/** Wrappers that were stopped while someone else's lay on top, each with what it wraps. */
const stopped = new WeakMap<Method, Method>();

/** Wraps `owner[key]` until `stop`. A wrapper that another library has wrapped since stays, and only passes calls on. */
export function patch<Owner>(owner: Owner | undefined, key: keyof Owner, stop: AbortSignal, around: Around): void {
  const methods = owner as Record<keyof Owner, Method>;
  const original = methods?.[key];
  if (typeof original !== 'function' || stop.aborted) return;
  const wrapper: Method = new Proxy(original, {
    construct(target, args: unknown[], kind) {
      const proceed = (): unknown => Reflect.construct(target, args, kind === wrapper ? target : kind);
      return (stop.aborted ? proceed() : around(proceed, args, undefined)) as object;
    },
    apply(target, self: unknown, args: unknown[]) {
      const proceed = (): unknown => target.apply(self, args);
      return stop.aborted ? proceed() : around(proceed, args, self);
    },
  });
  // Reflect.set, because a hardened page may have frozen the function.
  Reflect.set(methods, key, wrapper);
  stop.addEventListener('abort', () => {
    stopped.set(wrapper, original);
    let restored = methods[key];
    for (let inner; (inner = stopped.get(restored));) restored = inner;
    Reflect.set(methods, key, restored);
  });
}

export const isNative = (method: unknown): boolean =>
  typeof method === 'function' && /\[native code\]\s*\}\s*$/.test(Function.prototype.toString.call(method));

/** The same as `patch`, only for the browser's own function. An app's `open` or `confirm` may mean anything. */
export const patchNative: typeof patch = (owner, key, stop, around) => {
  if (isNative(owner?.[key])) patch(owner, key, stop, around);
};

/** Runs `setUp`, which hangs its patches on `controller`. If it fails midway, none of them is left. */
export function allOrNone<Made>(controller: AbortController, setUp: (stop: AbortSignal) => Made): Made {
  try {
    return setUp(controller.signal);
  } catch (error) {
    controller.abort();
    throw error;
  }
}
