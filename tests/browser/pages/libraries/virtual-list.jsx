import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef } from 'react';
import { mount } from './mount.jsx';

function List() {
  const box = useRef();
  const rows = useVirtualizer({ count: 1000, getScrollElement: () => box.current, estimateSize: () => 35 });
  return (
    <div ref={box} style={{ height: 350, overflow: 'auto' }}>
      <div style={{ height: rows.getTotalSize(), position: 'relative' }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <button
            key={index}
            style={{ position: 'absolute', top: start }}
            onClick={() => (window.state = () => index + 1)}
          >
            Row {index + 1}
          </button>
        ))}
      </div>
    </div>
  );
}

mount(<List />);
