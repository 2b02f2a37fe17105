// The text that a style puts before or after an element's own.

/** Icon fonts keep their pictures there. */
const PRIVATE_USE = /\p{Co}/gu;

/** The words of a computed `content`. After a slash come the ones that stand for a picture or a sign. */
export function wordsOfContent(content: string): string {
  const tokens: string[] = content.match(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)])*\)|"(?:\\.|[^"\\])*"|\//g) ?? [];
  const unescape = (_escape: string, code: string | undefined, character: string): string =>
    code ? String.fromCodePoint(Math.min(parseInt(code, 16), 0x10ffff)) : character;
  return tokens
    .slice(tokens.indexOf('/') + 1)
    .filter((token) => token.startsWith('"'))
    .map((token) => token.slice(1, -1).replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, unescape))
    .join('')
    .replace(PRIVATE_USE, '');
}

export function generatedTextOf(element: Element, side: '::before' | '::after'): string {
  const style = getComputedStyle(element, side);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
  const words = wordsOfContent(content);
  return words && style.display !== 'inline' ? ` ${words} ` : words;
}

/** Such a font draws a word as a picture. */
export const isIconFont = ({ fontFamily }: CSSStyleDeclaration): boolean =>
  /^[^,]*(icon|symbols|awesome)/i.test(fontFamily);
