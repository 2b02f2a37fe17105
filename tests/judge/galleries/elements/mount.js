/** Makes a gallery's `show` of its sections' HTML. `#count` counts, and `data-call="ID METHOD"` calls a method. */
export const showing = (sections) => (name, container) => {
  container.innerHTML = sections[name];
  let count = 0;
  const counter = container.querySelector('#count');
  counter?.addEventListener('click', () => (counter.nextElementSibling.textContent = `Count: ${++count}`));
  for (const caller of container.querySelectorAll('[data-call]')) {
    const [id, method] = caller.dataset.call.split(' ');
    caller.addEventListener('click', () => document.getElementById(id)[method]());
  }
};

export const each = (items, write) => items.map(write).join('');
