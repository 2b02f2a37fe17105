import ElementPlus from 'element-plus';
import 'element-plus/dist/index.css';
import { createApp } from 'vue';
import data from './element-plus/Data.vue';
import inputs from './element-plus/Inputs.vue';
import overlays from './element-plus/Overlays.vue';

export const show = (name, container) => createApp({ inputs, overlays, data }[name]).use(ElementPlus).mount(container);
