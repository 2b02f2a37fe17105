export const REDACTED = '[REDACTED]';

/** Hides the secrets that it knows. `afresh` has it look for new ones first, which costs a search of the page. */
export type Masker = (text: string, afresh?: boolean) => string;

const maskers = new Set<Masker>();

export function addMasker(masker: Masker, stop: AbortSignal): void {
  if (stop.aborted || maskers.has(masker)) return;
  maskers.add(masker);
  stop.addEventListener('abort', () => maskers.delete(masker));
}

/** Hides passwords and the relay's token in a user's or a page's text. Our own words never go through it. */
export const mask: Masker = (text, afresh) => {
  for (const masker of maskers) text = masker(text, afresh);
  return text;
};

/** Longer than any secret in any spelling. */
const MARGIN = 16_000;

/** Masked, then at most `length` characters. Half a secret would not be recognised, so this is the only way to cut. */
export function clip(text: string, length: number, redact = (masked: string) => masked): string {
  const isHuge = text.length > length + MARGIN;
  let kept = redact(mask(text.slice(0, length + MARGIN), text.length > length));
  if (isHuge) kept = kept.slice(0, -MARGIN);
  if (!isHuge && kept.length <= length) return kept;
  return `${kept.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A user's or a page's text among our own words, where it cannot pass for them. */
export const quote = (text: string, length = Infinity): string => JSON.stringify(clip(text, length));
