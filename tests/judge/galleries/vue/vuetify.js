import { createApp, h } from 'vue';
import { createVuetify } from 'vuetify';
import * as components from 'vuetify/components';
import * as directives from 'vuetify/directives';
import { aliases, mdi } from 'vuetify/iconsets/mdi-svg';
import 'vuetify/styles';
import data from './vuetify/Data.vue';
import inputs from './vuetify/Inputs.vue';
import overlays from './vuetify/Overlays.vue';

const vuetify = createVuetify({ components, directives, icons: { defaultSet: 'mdi', aliases, sets: { mdi } } });

export const show = (name, container) =>
  createApp(() => h(components.VApp, () => h({ inputs, overlays, data }[name])))
    .use(vuetify)
    .mount(container);
