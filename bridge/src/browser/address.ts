// Which URLs `wu_open` may load.

export interface Site {
  /** Where the app is served. The first is the usual one. */
  urls: string[];
  /** Each origin of the app. One server may go by several names. */
  origins: string[];
}

/** `base` is where a path starts from. Throws for all that is not the app's. */
export function ownUrl(written: string, base: string, { origins }: Site): URL {
  const text = written.trim();
  const lacksScheme = origins.find((origin) => text.startsWith(new URL(origin).host) && /^[^/]*[:.]/.test(text));
  const whole = lacksScheme ? `${new URL(lacksScheme).protocol}//${text}` : text;
  const url = URL.canParse(whole, base) ? new URL(whole, base) : undefined;
  // A blob: URL has an origin too.
  if (url && origins.includes(url.origin) && /^https?:$/.test(url.protocol) && !url.username && !url.password)
    return url;
  throw new Error(
    `wu_open opens only the dev server's own origin, ${new URL(base).origin}. Give a path, like /orders/7`,
  );
}
