import { useState } from 'react';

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
