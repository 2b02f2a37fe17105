import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

export function mount(element) {
  flushSync(() => createRoot(document.querySelector('#app')).render(element));
  window.ready = true;
}
