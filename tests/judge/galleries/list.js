/** Each gallery's module exports `show(section, container)`, or React components. */
export const GALLERIES = {
  mui: { file: 'react/mui.jsx', sections: ['inputs', 'overlays', 'data', 'dates'] },
  radix: { file: 'react/radix.jsx', sections: ['inputs', 'overlays'] },
  antd: { file: 'react/antd.jsx', sections: ['inputs', 'overlays', 'data'] },
  'ag-grid': { file: 'react/ag-grid.jsx', sections: ['grid'] },
  'react-flow': { file: 'react/react-flow.jsx', sections: ['editor'] },
  'day-picker': { file: 'react/day-picker.jsx', sections: ['calendar'] },
  'element-plus': { file: 'vue/element-plus.js', sections: ['inputs', 'overlays', 'data'] },
  vuetify: { file: 'vue/vuetify.js', sections: ['inputs', 'overlays', 'data'] },
  fluent: { file: 'elements/fluent.js', sections: ['inputs', 'overlays'] },
  shoelace: { file: 'elements/shoelace.js', sections: ['inputs', 'overlays'] },
  xterm: { file: 'elements/xterm.js', sections: ['terminal'] },
};
