import { lazy, Suspense, useState } from 'react';
import { hydrateRoot } from 'react-dom/client';

function Counter({ name }) {
  const [count, setCount] = useState(0);
  return (
    <button id={name} onClick={() => setCount(count + 1)}>
      {name} {count}
    </button>
  );
}

const later = (value) => new Promise((resolve) => setTimeout(resolve, 400, value));
const Late = lazy(() => later({ default: Counter }));

void later().then(() =>
  hydrateRoot(
    document.querySelector('main'),
    <>
      <Counter name="outer" />
      <Suspense>
        <Late name="inner" />
      </Suspense>
    </>,
  ),
);
