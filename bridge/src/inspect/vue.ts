// Vue's development build notes each element's component and that one's file. The line is found in the template.

import type { Page } from '../page/page.js';
import { tagOf } from '../read/dom.js';
import { isLibrary, sourceOf, urlOfFile } from '../source/files.js';
import { describePlace, pathOfFile } from '../source/project.js';
import { type Drawing, MOST_OWNERS, nameOfFile } from './component.js';
import { field, nameOfType, preview, unref } from './preview.js';
import { fitsElement, lineAmong, type Opening, openingsIn } from './template.js';

export interface VNode {
  type: unknown;
  props: Record<string, unknown> | null;
  el: Element | null;
  children: unknown;
  component: Instance | null;
  /** The component in whose template it is written, which for a slot's content is not the one that draws it. */
  ctx?: Instance | null;
}

export interface Instance {
  type: { __file?: string };
  vnode: VNode;
  subTree: VNode;
  parent: Instance | null;
  props: object;
  data: object;
  devtoolsRawSetupState?: object;
}

const MOST_NODES = 2000;

export const fileOf = ({ type: { __file } }: Instance): string | undefined =>
  __file?.includes('/') && !isLibrary(__file) ? __file : undefined;
export const nameOf = ({ type }: Instance): string =>
  field<string>(type, 'name') ??
  field<string>(type, '__name') ??
  (type.__file && nameOfFile(type.__file)) ??
  'Anonymous';

function writtenIn(author: Instance, { type }: VNode): VNode[] {
  const found: VNode[] = [];
  let seen = 0;
  function visit(node: VNode | null): void {
    if (!node?.type || seen++ > MOST_NODES) return;
    if (node.type === type && node.ctx === author) found.push(node);
    for (const child of node.component ? [node.component.subTree] : Array.isArray(node.children) ? node.children : [])
      visit(child as VNode);
  }
  visit(author.subTree);
  return found;
}

export async function placeOf(page: Page, author: Instance, node: VNode): Promise<string | undefined> {
  const file = fileOf(author);
  if (!file) return undefined;
  const [path, url] = [pathOfFile(file), urlOfFile(file)];
  const source = url && (await sourceOf(page, url));
  if (!source) return describePlace(page, { path });
  const fits = (opening: Opening, { component, props, el }: VNode): boolean =>
    component
      ? opening.attributes.every(([name, value]) => name === 'class' || props?.[name] === value)
      : !!el && fitsElement(opening, el);
  const all = writtenIn(author, node);
  const wanted = all.find(({ el }) => el === node.el) ?? node;
  const line = lineAmong(
    openingsIn(source, node.component ? nameOf(node.component) : (nameOfType(node.type) ?? ''), !node.component),
    wanted,
    all,
    fits,
  );
  return describePlace(page, { path, line, text: source });
}

function stateOf({ data, devtoolsRawSetupState: setup = {} }: Instance): object | undefined {
  const isCode = (value: unknown): boolean =>
    typeof value === 'function' || ['render', 'setup', '$id'].some((key) => field(value, key));
  const entries = [data, setup].flatMap((owner) =>
    Object.keys(owner).map((key) => [key, unref(field(owner, key))] as const),
  );
  const state = entries.filter(([key, value]) => key !== 'props' && value !== undefined && !isCode(value));
  return state.length ? Object.fromEntries(state) : undefined;
}

export async function drawnByVue(page: Page, element: Element): Promise<Drawing | undefined> {
  const drawer = field<Instance>(element, '__vueParentComponent');
  if (!drawer) return undefined;
  const own = field<VNode>(element, '__vnode') ?? ({ type: tagOf(element), el: element } as VNode);
  const chain: [author: Instance, node: VNode][] = [];
  for (let [author, node] = [(own.ctx ?? drawer) as Instance | null, own]; author && chain.length <= MOST_OWNERS;) {
    if (fileOf(author)) chain.push([author, node]);
    [author, node] = [author.vnode.ctx ?? author.parent, author.vnode];
  }
  const [[instance, node] = [drawer, own], ...above] = chain;
  const source = await placeOf(page, instance, node);
  const missing = source
    ? 'The line is unknown: it cannot be told from the others in the template'
    : 'The source is unknown. It takes a single-file component';
  return {
    component: { name: nameOf(instance), source, props: preview(instance.props), state: preview(stateOf(instance)) },
    via: node.component ? { name: nameOf(node.component), props: preview(node.props, 1000) } : undefined,
    owners: await Promise.all(
      above.map(async ([author, made]) => ({ name: nameOf(author), source: await placeOf(page, author, made) })),
    ),
    missing: /:\d+( |$)/.test(source ?? '') ? undefined : missing,
  };
}
