import { basicSetup, EditorView } from 'codemirror';

const doc = Array.from({ length: 500 }, (_, n) => `row ${n + 1}`).join('\n');
const theme = EditorView.theme({ '&': { height: '300px' } });
const view = new EditorView({ doc, extensions: [basicSetup, theme], parent: document.querySelector('#app') });
Object.assign(window, { ready: true, state: () => view.state.doc.toString() });
