import { createRoot } from 'react-dom/client';

/** A React gallery exports nothing but its sections' components, so that an edit to it is a hot update. */
export function mount(gallery, name, container) {
  const Section = gallery[name[0].toUpperCase() + name.slice(1)];
  createRoot(container).render(<Section />);
}
