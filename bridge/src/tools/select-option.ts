import { act } from '../act/act.js';
import { describeElement, refuse } from '../base/util.js';
import { toKeyInto } from '../input/choose.js';
import { optionsFor, selectionIn, selectOf, selectOptions } from '../input/select.js';

export const select_option = act({
  args: { selector: 'name', values: 'array' },
  aim: ({ selector, values }) => ({
    selector,
    choose([found], isAgent) {
      const select = selectOf(found);
      if (!select)
        throw refuse(
          `${describeElement(found)} is not a select. Use wu_fill, or open it with wu_click and click its option`,
        );
      toKeyInto(select, isAgent);
      optionsFor(select, values.map(String));
      return select;
    },
  }),
  async gesture({ element }, { selector, values }) {
    const select = element as HTMLSelectElement;
    await selectOptions(select, values.map(String));
    return { selector, selected: () => selectionIn(select) };
  },
});
