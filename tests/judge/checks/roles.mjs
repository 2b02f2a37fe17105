// A control has the role, the name and the states that Chromium's accessibility tree gives it.

import { bare } from '../snapshot.mjs';

const WIDGET =
  /^(button|checkbox|combobox|link|listbox|menuitem\w*|option|radio|searchbox|slider|spinbutton|switch|tab|textbox|treeitem)$/;
const STATES = ['checked', 'pressed', 'selected', 'expanded', 'disabled'];

function differences(control, { role, name, states }) {
  const found = [];
  if (role !== control.role) found.push(`the role ${role}`);
  // Where Chromium has no name we may have found one, and a control that holds others has its text on their lines.
  const [theirs, ours] = [bare(name), bare(control.name)];
  const holdsOthers = bare(control.words) !== ours;
  // Where a label holds its own control, Chromium may count the label twice.
  const isNamed =
    [ours, ours + ours, ''].includes(theirs) || (holdsOthers && theirs.includes(ours) && !/^(tab|radio)$/.test(role));
  if (!isNamed) found.push(`the name ${JSON.stringify(name)}`);
  for (const state of STATES) {
    const marked = control.marks
      .find((mark) => mark.split('=')[0] === state)
      ?.replace(/^\w+(=|$)/, (_, sign) => (sign ? '' : 'true'));
    // Chromium also calls selected what has the focus in a list, and the marks follow the markup.
    const isImplied = state === 'selected' && !marked && control.marks.includes('focused');
    if (state in states && states[state] !== (marked ?? 'false') && !isImplied) found.push(`${state}=${states[state]}`);
  }
  return found;
}

export async function checkRoles({ controls }, page, devtools) {
  const widgets = [...(await devtools.accessibleNodes())].filter(([, { role }]) => WIDGET.test(role));
  const facts = await page.evaluate(
    (paths) => window.witness.factsOf(paths),
    widgets.map(([path]) => path),
  );
  return widgets.flatMap(([path, node], index) => {
    const control = controls.find(({ place }) => place && (place.path === path || place.labelled === path));
    if (!control)
      return facts[index]?.isHit && !facts[index].tag.startsWith('<option')
        ? [`${facts[index].tag} is a ${node.role}, and has no ref`]
        : [];
    const found = differences(control, node);
    return found.length ? [`for ${control.line}, Chromium has ${found.join(', ')}`] : [];
  });
}
