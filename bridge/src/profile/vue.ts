// Vue's renders. Each instance gets hooks of ours for the span of the profile, as its own code could add them.

import { field } from '../inspect/preview.js';
import { fileOf, type Instance as KnownInstance, nameOf, placeOf, type VNode } from '../inspect/vue.js';
import type { Page } from '../page/page.js';
import { nearElements } from '../read/tree.js';
import { changesIn } from './changes.js';
import { MOUNTED, type Subject, type Tally } from './tally.js';

/** What a development build tells of a write that a render depends on. It has no target for a computed value. */
interface Trigger {
  target?: object;
  key?: unknown;
}

interface Instance extends KnownInstance {
  effect: { onTrigger?: (trigger: Trigger) => void };
  /** The hooks before an update and after it. */
  bu: (() => void)[] | null;
  u: (() => void)[] | null;
}

/** The instances in a tree of nodes, but not those inside them. */
function instancesIn(node: (VNode & { suspense?: { activeBranch: VNode } | null }) | null | undefined): Instance[] {
  if (node?.component) return [node.component as Instance];
  const children = node?.suspense ? [node.suspense.activeBranch] : node?.children;
  return Array.isArray(children) ? (children as VNode[]).flatMap(instancesIn) : [];
}

function nameOfTrigger({ data, devtoolsRawSetupState: setup = {} }: Instance, { target, key }: Trigger): string {
  if (!target) return 'a computed value';
  const isTarget = (value: unknown): boolean =>
    value === target || (value as { __v_raw?: object } | null)?.__v_raw === target;
  const name = Object.keys(setup).find((one) => isTarget(field(setup, one)));
  const part = typeof key === 'string' && !field(target, '__v_isRef') ? key : undefined;
  if (name ?? isTarget(data)) return `state ${[name, part].filter(Boolean).join('.')}`;
  return part ? `reactive ${part}` : 'a ref from elsewhere';
}

function subjectOf(page: Page, instance: Instance): Subject {
  const { vnode, subTree, parent } = instance;
  const author = vnode.ctx ?? parent;
  return {
    name: nameOf(instance),
    isInner: !fileOf(instance) && !(author && fileOf(author)),
    async locate() {
      const usedAt = author ? await placeOf(page, author, vnode) : undefined;
      return { source: (await placeOf(page, instance, subTree)) ?? usedAt, usedAt };
    },
  };
}

export function followVue(page: Page, tally: Tally, stop: AbortSignal): void {
  const followed = new WeakSet<Instance>();
  const count = (instance: Instance, causes: string[]): unknown =>
    tally.count(instance.type, () => subjectOf(page, instance), causes);

  function follow(instance: Instance, isNew: boolean): void {
    if (followed.has(instance) || !instance.effect) return;
    followed.add(instance);
    if (isNew) count(instance, [MOUNTED]);
    const {
      effect,
      effect: { onTrigger },
    } = instance;
    const triggers = new Set<string>();
    let { props } = instance.vnode;
    effect.onTrigger = (trigger) => {
      if (trigger.target !== (instance.props as { __v_raw?: object }).__v_raw || !trigger.target)
        page.errors.quietly(() => triggers.add(nameOfTrigger(instance, trigger)));
      onTrigger?.(trigger);
    };
    function beforeUpdate(): void {
      const causes = [...triggers, ...changesIn('prop', props, instance.vnode.props)];
      count(instance, causes.length ? causes : ['its parent rendered, with slots that may have changed']);
      triggers.clear();
      ({ props } = instance.vnode);
    }
    const hooks = [
      [(instance.bu ??= []), () => page.errors.quietly(beforeUpdate)],
      [(instance.u ??= []), () => page.errors.quietly(() => followInside(instance, true))],
    ] as const;
    for (const [list, hook] of hooks) list.push(hook);
    undoings.push(() => {
      effect.onTrigger = onTrigger;
      for (const [list, hook] of hooks) list.splice(list.indexOf(hook), 1);
    });
    followInside(instance, isNew);
  }

  const followInside = ({ subTree }: Instance, isNew: boolean): void =>
    instancesIn(subTree).forEach((one) => follow(one, isNew));
  const undoings: (() => void)[] = [];
  stop.addEventListener('abort', () => undoings.forEach((undo) => undo()));
  for (const element of nearElements().filter((one) => field(one, '__vue_app__')))
    instancesIn(field<VNode>(element, '_vnode')).forEach((root) => follow(root, false));
}
