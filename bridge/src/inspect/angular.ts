// Angular's development build tells each element's component, and the file and line of that one's class.

import type { Page } from '../page/page.js';
import { isLibrary } from '../source/files.js';
import { describePlace } from '../source/project.js';
import { type Drawing, MOST_OWNERS } from './component.js';
import { field, preview } from './preview.js';

/** What Angular puts at `window.ng` for debugging. */
interface Debugging {
  /** The component in whose template it is written. */
  getOwningComponent(target: Element): object | null;
  getComponent(host: Element): object | null;
  getHostElement(component: object): Element;
  getDirectiveMetadata(component: object): { inputs?: Record<string, string> } | null;
}

interface ClassInfo {
  className?: string;
  filePath?: string;
  lineNumber?: number;
}

const MOST_STEPS = 100;

const infoOf = ({ constructor }: object): ClassInfo => field(field(constructor, 'ɵcmp'), 'debugInfo') ?? {};
const nameOf = (one: object): string => infoOf(one).className ?? one.constructor.name.replace(/^_/, '');
const isApps = (component: object): boolean => !isLibrary(infoOf(component).filePath ?? 'node_modules/');

/** A signal as it last was, since calling it may compute. Nothing for code, and only its class for a service. */
function dataIn(value: unknown): unknown {
  if (typeof value === 'function') {
    const node = Object.getOwnPropertySymbols(value).find(({ description }) => description === 'SIGNAL');
    const last = node && field(field(value, node), 'value');
    return typeof last === 'symbol' ? undefined : last;
  }
  const isPlain = !value || typeof value !== 'object' || /\[native code\]/.test(String(value.constructor));
  return isPlain ? value : `[${nameOf(value)}]`;
}

function fieldsOf(component: object, names: string[], read = dataIn): unknown {
  const fields = names.map((name) => [name, read(field(component, name))]).filter(([, value]) => value !== undefined);
  return fields.length ? preview(Object.fromEntries(fields)) : undefined;
}

export async function drawnByAngular(page: Page, element: Element): Promise<Drawing | undefined> {
  const ng = field<Partial<Debugging>>(window, 'ng') as Debugging | undefined;
  if (!field(ng, 'getOwningComponent') || !ng) return undefined;
  const line: object[] = [];
  for (let one = ng.getOwningComponent(element) ?? ng.getComponent(element); one && line.length < MOST_STEPS;) {
    line.push(one);
    one = ng.getOwningComponent(ng.getHostElement(one));
  }
  const [own = line[0], ...above] = line.filter(isApps);
  if (!own) return undefined;

  async function describe(component: object): Promise<{ name: string; source?: string }> {
    const { filePath: path, lineNumber } = infoOf(component);
    return { name: nameOf(component), source: path && (await describePlace(page, { path, line: lineNumber })) };
  }
  const inputsOf = (component: object): string[] => Object.values(ng.getDirectiveMetadata(component)?.inputs ?? {});
  const propsOf = (component: object): unknown =>
    fieldsOf(component, inputsOf(component), (value) => (typeof value === 'function' ? dataIn(value) : value));
  const others = Object.keys(own).filter((name) => !name.startsWith('__ng') && !inputsOf(own).includes(name));
  const inner = line[line.indexOf(own) - 1] ?? ng.getComponent(element);
  return {
    component: { ...(await describe(own)), props: propsOf(own), state: fieldsOf(own, others) },
    via: inner && inner !== own ? { name: nameOf(inner), props: propsOf(inner) } : undefined,
    owners: await Promise.all(above.slice(0, MOST_OWNERS).map(describe)),
    missing: "The line is that of the component's class. Angular keeps none for an element in its template",
  };
}
