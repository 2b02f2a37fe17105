// Each ref can be acted on, or is marked with why not. Each element with a real listener has a ref.

import { OBSTACLES } from '../snapshot.mjs';

const PRESSES = /^(click|dblclick|contextmenu|mousedown|pointerdown)$/;
/** An element with more kinds of listener is a framework's root, which hears everything. */
const MOST_TYPES = 30;
/** A field may well refuse a text. Whether it did is for the twin to say. */
const OF_THE_TEXT = /did not accept the text|did not end up as asked|holds at most|lost the focus before/;

export const checkRefusal = ({ error }, { line }) =>
  error && !OF_THE_TEXT.test(error) ? [`${line} has no mark, and was refused: ${error}`] : [];

export const checkMarks = ({ controls }) =>
  controls.flatMap(({ line, marks, place }) => {
    if (place?.isHit === false && !marks.some((mark) => OBSTACLES.includes(mark)))
      return [`${line} has no mark, and no point of it takes the pointer`];
    return place?.isHit && marks.some((mark) => /^(covered|invisible|offscreen)$/.test(mark))
      ? [`${line} is marked as out of reach, and takes the pointer`]
      : [];
  });

/** Whether a ref's act reaches an element: it is the element, a part of it, what holds it, or its label. */
export const isReachedBy = (controls, path, { lineage, labelled }) =>
  controls.some(
    ({ role, place }) =>
      place &&
      (place.lineage.includes(path) ||
        place.path === labelled ||
        place.labelled === path ||
        (lineage.includes(place.path) && !/^(scrollable|dialog|application|main)$/.test(role))),
  );

export async function checkListeners({ controls }, page, devtools) {
  const listening = [...(await devtools.listeners())].filter(
    ([path, types]) =>
      path.split('/').length > 2 && new Set(types).size < MOST_TYPES && types.some((type) => PRESSES.test(type)),
  );
  const facts = await page.evaluate(
    (paths) => window.witness.factsOf(paths),
    listening.map(([path]) => path),
  );
  return listening.flatMap(([path, types], index) =>
    facts[index]?.isHit && !facts[index].isShutOff && !isReachedBy(controls, path, facts[index])
      ? [`${facts[index].tag} listens for ${types.find((type) => PRESSES.test(type))}, and has no ref`]
      : [],
  );
}
