// An admin page in React. `?rows=` sets the table's length.

import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

const ROWS = Number(new URLSearchParams(location.search).get('rows') ?? 20);
const FIELDS = 'name company email phone street number city region postcode country reference remark'.split(' ');

const Row = memo(function Row({ n }) {
  const [refunds, setRefunds] = useState(0);
  return (
    <tr id={`order-${n}`}>
      <td>
        <input type="checkbox" aria-label={`Select order ${n}`} />
      </td>
      <td>
        <a href={`/orders/${n}`}>Order {n}</a>
      </td>
      <td>Customer {n}</td>
      <td>{(n * 1.37).toFixed(2)}</td>
      <td>
        <span className="badge">{refunds ? `refund ${refunds}` : 'shipped'}</span>
      </td>
      <td>
        <button onClick={() => setRefunds(refunds + 1)}>Refund</button>
      </td>
    </tr>
  );
});

function Address() {
  const [values, setValues] = useState({});
  const [status, setStatus] = useState('');
  async function save(event) {
    event.preventDefault();
    const response = await fetch(values.name ? '/save' : '/refuse', { method: 'POST', body: JSON.stringify(values) });
    setStatus(response.ok ? `Saved ${Object.values(values).join(' ')}` : 'Something went wrong');
  }
  return (
    <form onSubmit={save}>
      {FIELDS.map((name) => (
        <label key={name}>
          {name}{' '}
          <input
            id={name}
            value={values[name] ?? ''}
            onChange={({ target }) => setValues({ ...values, [name]: target.value })}
          />
        </label>
      ))}
      <button id="save">Save</button>
      <p role="status">{status}</p>
    </form>
  );
}

function Products() {
  const box = useRef();
  const list = useVirtualizer({ count: 1000, getScrollElement: () => box.current, estimateSize: () => 30 });
  return (
    <div id="products" ref={box} style={{ height: 90, overflow: 'auto' }}>
      <div style={{ height: list.getTotalSize(), position: 'relative' }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <button key={index} style={{ position: 'absolute', top: start }} onClick={() => (window.product = index + 1)}>
            Product {index + 1}
          </button>
        ))}
      </div>
    </div>
  );
}

createRoot(document.getElementById('app')).render(
  <main>
    <h1>Orders</h1>
    <Address />
    <Products />
    <table>
      <thead>
        <tr>
          {['Select', 'Order', 'Customer', 'Total', 'State', 'Actions'].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {Array.from({ length: ROWS }, (_, at) => (
          <Row key={at} n={at + 1} />
        ))}
      </tbody>
    </table>
  </main>,
);
