import { useEffect, useState } from 'react';

export function App() {
  const [teas, setTeas] = useState();
  const [message, setMessage] = useState('');

  useEffect(() => {
    fetch('/api/teas')
      .then((response) => response.json())
      .then(setTeas, () => setMessage('The teas did not load'));
  }, []);

  async function order(form) {
    const response = await fetch('/api/orders', { method: 'POST', body: JSON.stringify(Object.fromEntries(form)) });
    setMessage(response.ok ? (await response.json()).message : 'Not saved');
  }

  return (
    <main>
      <h1>Tea shop</h1>
      <aside aria-label="Teas">
        {teas.map((tea) => (
          <p key={tea}>{tea}</p>
        ))}
      </aside>
      <form action={order}>
        <label>
          Name <input name="name" />
        </label>
        <button>Order</button>
      </form>
      <p role="status">{message}</p>
    </main>
  );
}
