// All that `wu_inspect` tells of one element.

import { ours, theirs } from '../base/authorship.js';
import { clip } from '../base/mask.js';
import { describeElement, type Fields, messageOf } from '../base/util.js';
import type { Page } from '../page/page.js';
import { scrub } from '../privacy/redact.js';
import { lineage } from '../read/tree.js';
import { drawnByAngular } from './angular.js';
import { cascadeOf, type Match } from './cascade.js';
import { unconfirmedAmong } from './confirm.js';
import { containerOf, describeObstacle, obstaclesOf, OF_CONTAINER, placeOf, stylesOf } from './layout.js';
import { type Declaration, isOverridden } from './precedence.js';
import { drawnByReact } from './react/drawing.js';
import { RuleSources } from './rule-source.js';
import { drawnBySvelte } from './svelte.js';
import { drawnByVue } from './vue.js';
import { widthSetterOf } from './width.js';

export { findStores } from './stores.js';

const MOST_RULES = 15;
const MOST_VARIABLES = 5;
const SIZES = /^(width|height|(min|max)-|flex|grid|inset|margin|padding|inline-size|block-size)/;
const UNCONFIRMED =
  'What is `unconfirmed` wins among the rules that can be read, but the computed value is another. An animation, ' +
  "the browser's own rule or an unread style sheet overrides it";

/** A rule that matters, and the element that it is for where that is another. */
type Cause = [match: Match, on?: Element];

export function winnersOn(element: Element, isWanted: (longhand: string) => boolean): Cause[] {
  return cascadeOf(element).found.flatMap((match): Cause[] => {
    const declarations = match.declarations.filter(({ wins }) => wins.some(isWanted));
    return declarations.length ? [[{ ...match, declarations }, element]] : [];
  });
}

/** The rules above the element that give the variables in its sizes their values. */
function variablesBehind(element: Element, causes: Cause[]): Cause[] {
  const sizes = causes
    .flatMap(([{ declarations }]) => declarations)
    .filter(({ text, wins }) => wins.length && SIZES.test(text));
  const names = [...new Set(sizes.flatMap(({ text }) => text.match(/(?<=var\()--[\w-]+/g) ?? []))].slice(
    0,
    MOST_VARIABLES,
  );
  return names.flatMap((name) => {
    const valueOn = (one: Element): string => getComputedStyle(one).getPropertyValue(name);
    const line = lineage(element);
    const setter = line.find((one, index) => !line[index + 1] || valueOn(one) !== valueOn(line[index + 1] as Element));
    return setter && setter !== element ? winnersOn(setter, (longhand) => longhand === name) : [];
  });
}

async function describeRule(
  [{ rule, selector, conditions, declarations }, on]: Cause,
  unconfirmed: Set<Declaration>,
  sources: RuleSources,
): Promise<Fields> {
  const join = (isChosen: (one: Declaration) => boolean): string | undefined =>
    scrub(
      declarations
        .filter(isChosen)
        .map(({ text }) => text)
        .join('; '),
      600,
    ) || undefined;
  return {
    on: on && describeElement(on),
    selector: selector ? clip(selector, 200) : 'style attribute',
    source: rule && (await sources.of(rule)),
    when: clip(conditions.join(' '), 200) || undefined,
    sets: join((one) => !isOverridden(one) && !unconfirmed.has(one)),
    unconfirmed: join((one) => unconfirmed.has(one)),
    overridden: join(isOverridden),
  };
}

function unconfirmedIn(causes: Cause[], element: Element): Set<Declaration> {
  const declarationsOn = (one: Element): Declaration[] =>
    causes.flatMap(([{ declarations }, on = element]) => (on === one ? declarations : []));
  const elements = new Set(causes.map(([, on = element]) => on));
  return new Set([...elements].flatMap((one) => [...unconfirmedAmong(one, declarationsOn(one))]));
}

const withTheirData = (part: Fields): Fields => ({ ...part, props: theirs(part.props), state: theirs(part.state) });

export async function componentOf(page: Page, element: Element): Promise<Fields & { missing?: string }> {
  try {
    // Raw HTML inside a component has no marks of its own.
    for (const one of lineage(element)) {
      const drawing =
        (await drawnByReact(page, one)) ??
        (await drawnByVue(page, one)) ??
        (await drawnBySvelte(page, one)) ??
        (await drawnByAngular(page, one));
      if (drawing)
        return {
          ...drawing,
          component: withTheirData(drawing.component),
          via: drawing.via && withTheirData(drawing.via),
          missing:
            one === element
              ? drawing.missing
              : `No component draws it directly. This one draws ${describeElement(one)} round it`,
        };
    }
    return { missing: 'No component was found. It takes React, or a development build of Vue 3, Svelte 5 or Angular' };
  } catch (error) {
    return { missing: `The component could not be read: ${clip(messageOf(error), 200)}` };
  }
}

export async function inspectElement(
  page: Page,
  element: Element,
  asked: string[],
  withComponent: boolean,
): Promise<Fields & { missing: string[] }> {
  const { found, unread } = cascadeOf(element);
  const { obstacles: inTheWay, isOffScreen } = obstaclesOf(element);
  const obstacles = { widthFrom: widthSetterOf(element), ...inTheWay };
  const container = containerOf(element);
  const own = found.slice(0, MOST_RULES).map((match): Cause => [match]);
  const ofContainer = container
    ? winnersOn(container, (name) =>
        /^(display|flex-direction|flex-wrap|grid-(template|auto)|(row|column)-gap|align-items)/.test(name),
      )
    : [];
  const ofObstacles = Object.entries(obstacles).flatMap(([key, obstacle]) =>
    obstacle && obstacle.element !== element
      ? winnersOn(obstacle.element, (name) => name === obstacle.property || (name === 'z-index' && key !== 'widthFrom'))
      : [],
  );
  const causes = [...own, ...ofContainer, ...variablesBehind(element, [...own, ...ofContainer]), ...ofObstacles];
  const ofParent = Object.entries(container ? stylesOf(container) : {}).filter(([name]) =>
    ['display', 'width', 'height', ...OF_CONTAINER].includes(name),
  );
  const layout = {
    element: ours(describeElement(element)),
    box: placeOf(element),
    styles: stylesOf(element, asked),
    container: container && { element: ours(describeElement(container)), styles: Object.fromEntries(ofParent) },
    ...Object.fromEntries(
      Object.entries(obstacles).map(([key, obstacle]) => [key, obstacle && describeObstacle(obstacle)]),
    ),
    offScreen: isOffScreen || undefined,
  };
  const [unconfirmed, sources] = [unconfirmedIn(causes, element), new RuleSources(page)];
  const [rules, { missing, ...component }] = await Promise.all([
    Promise.all(causes.map((cause) => describeRule(cause, unconfirmed, sources))),
    withComponent ? componentOf(page, element) : { missing: undefined },
  ]);
  const lacks = [
    missing,
    found.length > MOST_RULES && `${found.length - MOST_RULES} weaker rules are left out`,
    unread > 0 && `${unread} style sheets of other origins cannot be read`,
    unconfirmed.size > 0 && UNCONFIRMED,
  ];
  return { ...layout, ...component, rules, missing: lacks.filter((lack) => typeof lack === 'string') };
}
