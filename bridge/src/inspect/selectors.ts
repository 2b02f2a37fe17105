// What a rule's selector asks for, and how much it weighs.

import parser, { type Node, type Pseudo, type Selector } from 'postcss-selector-parser';

const [ID, CLASS, TYPE] = [1e6, 1e3, 1];
const AS_HEAVIEST_ARGUMENT = /^:(is|not|has|matches|-webkit-any)$/;
const WITH_HEAVIEST_ARGUMENT = /^(:host|:host-context|::slotted)$/;
const PSEUDO_ELEMENT = /^::|^:(before|after|first-line|first-letter)$/;

/** One of a list's selectors. A rule reaches across a shadow root's edge by `:host`, `::slotted` or `::part`. */
export type Alternative = { specificity: number } & (
  | { kind: 'plain' | 'host'; element: string }
  | { kind: 'slotted'; slot: string; element: string }
  | { kind: 'part'; host: string; names: string[]; element: string }
);

const heaviest = (selectors: Selector[]): number => Math.max(0, ...selectors.map(({ nodes }) => weightOf(nodes)));

function weightOfPseudo(pseudo: Pseudo): number {
  const name = pseudo.value.toLowerCase();
  if (name === ':where') return 0;
  if (AS_HEAVIEST_ARGUMENT.test(name)) return heaviest(pseudo.nodes);
  const own = PSEUDO_ELEMENT.test(name) ? TYPE : CLASS;
  if (WITH_HEAVIEST_ARGUMENT.test(name)) return own + heaviest(pseudo.nodes);
  const counted = name.startsWith(':nth-') && /\sof\s(.*)/s.exec(pseudo.nodes.join())?.[1];
  return own + (counted ? heaviest(parser().astSync(counted).nodes) : 0);
}

function weightOf(nodes: Node[]): number {
  const weights: Partial<Record<Node['type'], number>> = { id: ID, class: CLASS, attribute: CLASS, tag: TYPE };
  return nodes.reduce(
    (sum, node) => sum + (node.type === 'pseudo' ? weightOfPseudo(node) : (weights[node.type] ?? 0)),
    0,
  );
}

/** With `parent` in place of each `&`, but not of one in a name or a text. */
export function resolveNesting(selector: string, parent: string | undefined): string {
  if (!selector.includes('&')) return selector;
  const isOne = !!parent && (!parent.includes(',') || parser().astSync(parent).length === 1);
  // The usual case, of which a utility framework has thousands.
  if (isOne && /^&(?![\w-])[^&]*$/.test(selector)) return parent + selector.slice(1);
  const root = parser().astSync(selector);
  root.walkNesting((nesting) => {
    const isPrefix =
      isOne && nesting.parent?.parent?.type === 'root' && !nesting.prev() && nesting.next()?.type !== 'tag';
    nesting.value = !parent ? ':scope' : isPrefix ? parent : `:is(${parent})`;
  });
  return String(root);
}

/** What a selector at the top of an `@scope` starts with, unless it names the scope's root. */
export const SCOPE_ROOT = ':where(:scope)';

export const withinScope = (selector: string): string =>
  parser()
    .astSync(selector)
    .map((one) => String(one).trim())
    .map((one) => (/:scope\b|(?<!\\)&/.test(one) ? resolveNesting(one, SCOPE_ROOT) : `${SCOPE_ROOT} ${one}`))
    .join(', ');

const textOf = (nodes: Node[]): string =>
  nodes
    .join('')
    .trim()
    .replace(/(^|[>+~])$/, '$1*');

function alternativeOf(selector: Selector): Alternative {
  const { nodes } = selector;
  const specificity = weightOf(nodes);
  const at = nodes.findIndex((node) => node.type === 'pseudo' && /^::(slotted|part)$/.test(node.value));
  if (at >= 0) {
    const crossing = nodes[at] as Pseudo;
    const before = textOf([
      ...nodes.slice(0, at),
      ...(nodes[at - 1]?.type === 'combinator' ? [parser.universal()] : []),
    ]);
    const [inside, after] = [crossing.nodes.join().trim(), nodes.slice(at + 1).join('')];
    return crossing.value === '::part'
      ? { kind: 'part', specificity, host: before, names: inside.split(/\s+/), element: `*${after}` }
      : { kind: 'slotted', specificity, slot: before, element: inside + after };
  }
  const text = String(selector).trim();
  const isOfHost = /:host(?![\w-])/.test(text) && !nodes.some(({ type }) => type === 'combinator');
  if (!isOfHost) return { kind: 'plain', specificity, element: text };
  return { kind: 'host', specificity, element: text.replace(/:host\(/g, ':is(').replace(/:host(?![\w-])/g, ':is(*)') };
}

export const alternativesOf = (selector: string): Alternative[] => parser().astSync(selector).nodes.map(alternativeOf);
