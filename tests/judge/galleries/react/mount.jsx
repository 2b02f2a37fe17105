import { useState } from 'react';
import { createRoot } from 'react-dom/client';

/** Makes a gallery's `show` of its sections, each a component. */
export const showing = (sections) => (name, container) => {
  const Section = sections[name];
  createRoot(container).render(<Section />);
};

export const Row = ({ children }) => <div className="row">{children}</div>;

/** The library's own button, which counts its clicks. */
export function Counter({ as: Button = 'button', ...props }) {
  const [count, setCount] = useState(0);
  return (
    <>
      <Button id="count" onClick={() => setCount(count + 1)} {...props}>
        Count
      </Button>
      <span>Count: {count}</span>
    </>
  );
}

/** Gives its child a value and what sets it. */
export const State = ({ initial, children }) => children(...useState(initial));
