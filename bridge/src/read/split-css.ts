/** Splits a selector or a list of declarations at the `separator` characters that stand outside brackets and quotes. */
export function split(css: string, separator: RegExp): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of css.matchAll(/\\[\da-f]{1,6} ?|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\s*[>+~]\s*|./gis)) {
    if (/^[([{]$/.test(token)) depth++;
    if (/^[)\]}]$/.test(token)) depth--;
    if (depth === 0 && separator.test(token)) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.filter((part) => part.trim());
}
