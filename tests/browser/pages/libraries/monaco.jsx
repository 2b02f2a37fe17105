import { editor } from 'monaco-editor/editor';

self.MonacoEnvironment = { getWorker: () => new Worker(URL.createObjectURL(new Blob([]))) };
const app = document.querySelector('#app');
app.style.height = '300px';
const code = editor.create(app, { value: 'old line\nsecond line' });
Object.assign(window, { ready: true, state: () => code.getValue() });
