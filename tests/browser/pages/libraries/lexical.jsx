import { registerRichText } from '@lexical/rich-text';
import { $getRoot, createEditor } from 'lexical';

const app = document.querySelector('#app');
app.contentEditable = true;
const editor = createEditor();
editor.setRootElement(app);
registerRichText(editor);
const state = () =>
  editor.read(() =>
    $getRoot()
      .getChildren()
      .map((paragraph) => paragraph.getTextContent()),
  );
Object.assign(window, { ready: true, state });
