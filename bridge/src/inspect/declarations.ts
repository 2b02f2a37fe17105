import { split } from '../read/split-css.js';
import { type Flow, physicalName } from './physical.js';
import type { Declaration } from './precedence.js';

const nameOf = (text: string): string => text.slice(0, text.indexOf(':'));

/** A rule's declarations, each with the longhands that it sets on an element whose text runs as `flow` says. */
export function declarationsIn(style: CSSStyleDeclaration, flow: Flow): Declaration[] {
  const scratch = document.createElement('div').style;
  const declared = (text: string, values: [longhand: string, value: string][]): Declaration => ({
    text,
    longhands: values.map(([name]) => physicalName(name, flow)),
    values: values.map(([, value]) => value),
    isImportant: text.endsWith('!important'),
    wins: [],
  });
  // Once a part of a shorthand with var() is overridden, the browser writes its other parts without values.
  const valueless = [...style].filter((name) => !name.startsWith('--') && !style.getPropertyValue(name));
  const texts = split(style.cssText, /^;$/).map((part) => part.trim());
  const blanks = texts.filter((text) => valueless.includes(nameOf(text)));
  return texts.flatMap((text) => {
    scratch.cssText = text;
    if (!blanks.includes(text))
      return declared(
        text,
        Array.from(scratch, (name) => [name, scratch.getPropertyValue(name)]),
      );
    const priorityOf = (one: string): string => style.getPropertyPriority(nameOf(one));
    const alike = blanks.filter((one) => priorityOf(one) === priorityOf(text));
    const names = nameOf(text) + (alike.length > 1 ? ` and ${alike.length - 1} more` : '');
    const told = `${names}: from a shorthand with var()${priorityOf(text) && ' !important'}`;
    return text === alike[0]
      ? declared(
          told,
          alike.map((one) => [nameOf(one), '']),
        )
      : [];
  });
}
