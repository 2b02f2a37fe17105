// Effects that log state without using it. Each should run once, however the state changes.

import { effect_root, flush, proxy, render_effect } from 'svelte/internal/client';
import { reactive, ref, watchSyncEffect } from 'vue';

window.runEffects = async () => {
  const runs = { vue: 0, svelte: 0, getter: 0 };

  const [state, chosen] = [reactive({ count: 0, items: [{ name: 'Assam' }] }), ref({ tea: 'Assam' })];
  watchSyncEffect(() => {
    runs.vue++;
    console.log('vue', state, chosen);
    window.wu.emit('seen', state);
  });
  state.count++;
  state.items.push({});
  state.added = chosen.value.tea = 'Bancha';

  const rune = proxy({ count: 0 });
  effect_root(() => void render_effect(() => (runs.svelte++, console.log('svelte', rune))));
  await Promise.resolve();
  rune.count++;
  flush();

  let isTracking = true;
  console.log('getter', {
    get count() {
      runs.getter += Number(isTracking);
      return 7;
    },
  });
  isTracking = false;
  return runs;
};
