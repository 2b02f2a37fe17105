import Sortable from 'sortablejs';

const list = (items) =>
  `<ul style="width: 200px; min-height: 150px">${items.map((item) => `<li style="padding: 12px">${item}`).join('')}</ul>`;
const app = document.querySelector('#app');
app.style.display = 'flex';
app.innerHTML = list(['Assam', 'Bancha', 'Ceylon']) + list(['Oolong']) + list([]);
const lists = [...app.children];
for (const one of lists) Sortable.create(one, { group: 'teas', animation: 150 });
Object.assign(window, {
  ready: true,
  state: () => lists.map(({ children }) => [...children].map(({ textContent }) => textContent)),
});
