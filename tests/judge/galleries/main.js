import { GALLERIES } from './list.js';

const asked = new URLSearchParams(location.search);
const { file, sections } = GALLERIES[asked.get('gallery')];
const gallery = await import.meta.glob('./{react,vue,elements}/*.{js,jsx}')[`./${file}`]();
const show = gallery.show ?? (await import('./react/mount.jsx')).mount.bind(null, gallery);
await show(asked.get('section') ?? sections[0], document.querySelector('#gallery'));
