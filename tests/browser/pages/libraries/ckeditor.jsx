import { ClassicEditor, Essentials, Paragraph } from 'ckeditor5';
import 'ckeditor5/ckeditor5.css';

const settings = { attachTo: document.querySelector('#app'), licenseKey: 'GPL', plugins: [Essentials, Paragraph] };
const editor = await ClassicEditor.create(settings);
editor.setData('<p>Old draft</p>');
Object.assign(window, { ready: true, state: () => editor.getData() });
