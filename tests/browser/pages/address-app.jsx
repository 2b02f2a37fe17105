import { useEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

function Address() {
  const [isInvalid, setIsInvalid] = useState(false);
  const [toast, setToast] = useState('');
  const debounce = useRef();
  useEffect(() => {
    const timer = toast && setTimeout(() => setToast(''), 500);
    return () => clearTimeout(timer);
  }, [toast]);

  async function save() {
    const response = await fetch('/address', { method: 'POST' });
    setToast((await response.json()).message);
    setIsInvalid(!response.ok);
  }
  function onChange() {
    clearTimeout(debounce.current);
    debounce.current = setTimeout(save, 300);
  }
  return (
    <form>
      <input aria-label="Postcode" aria-invalid={isInvalid} onChange={onChange} />
      {toast && <div role="alert">{toast}</div>}
    </form>
  );
}

function People() {
  const [names, setNames] = useState(['Alice', 'Bob', 'Carol']);
  window.dropFirst = () => setNames(names.slice(1));
  window.names = names;
  const remove = (name) => () => setNames(names.filter((other) => other !== name));
  // The keys are positions, so each row's nodes are handed to the next person.
  return (
    <>
      {names.map((name, index) => (
        <button key={index} onClick={remove(name)}>
          Delete {name}
        </button>
      ))}
      <div>
        {names.map((name, index) => (
          <div key={index}>
            <span>{name}</span>
            <button onClick={remove(name)}>Remove</button>
          </div>
        ))}
      </div>
    </>
  );
}

createRoot(document.querySelector('#app')).render(
  <>
    <Address />
    <People />
  </>,
);
