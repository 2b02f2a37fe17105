import { lazy, Suspense, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { createBrowserRouter, Link, Outlet, useParams } from 'react-router';
import { RouterProvider } from 'react-router/dom';

/** Slow enough that React renders a page of them in several slices. */
function Row({ n }) {
  for (const end = performance.now() + 0.5; performance.now() < end;);
  return <li>Line {n}</li>;
}

function Order() {
  const id = Number(useParams().id ?? 0);
  return (
    <>
      <h1>Order {id}</h1>
      <Link to={`/orders/${id + 1}`}>Next</Link>
      <ul>
        {Array.from({ length: 20 }, (_, n) => (
          <Row key={n} n={n} />
        ))}
      </ul>
    </>
  );
}

const load = (path) => import(path);
const Chart = lazy(() => load('/chart.js'));

function Shell() {
  const [showsChart, setShowsChart] = useState(false);
  return (
    <>
      <Link to="/reports">Reports</Link>
      <button onClick={() => setShowsChart(true)}>Chart</button>
      <Suspense fallback={null}>{showsChart && <Chart />}</Suspense>
      <Outlet />
    </>
  );
}

const children = [
  { path: 'reports', lazy: async () => ({ Component: (await load('/reports.js')).default }) },
  { path: 'orders/:id', Component: Order },
  { path: '*', Component: Order },
  { index: true, Component: Order },
];
createRoot(document.querySelector('#app')).render(
  <RouterProvider router={createBrowserRouter([{ path: '/', Component: Shell, children }])} />,
);
