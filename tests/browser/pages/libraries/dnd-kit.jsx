import { DndContext, PointerSensor, useSensor } from '@dnd-kit/core';
import { arrayMove, SortableContext, useSortable } from '@dnd-kit/sortable';
import { CSS } from '@dnd-kit/utilities';
import { useState } from 'react';
import { mount } from './mount.jsx';

function Card({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const style = { padding: 12, transform: CSS.Transform.toString(transform), transition };
  return (
    <div ref={setNodeRef} style={style} {...attributes} {...listeners}>
      {id}
    </div>
  );
}

function List() {
  const [items, setItems] = useState(['Assam', 'Bancha', 'Ceylon', 'Darjeeling']);
  window.state = () => items;
  const sensor = useSensor(PointerSensor, { activationConstraint: { distance: 8 } });
  const move = ({ active, over }) =>
    over && setItems(arrayMove(items, items.indexOf(active.id), items.indexOf(over.id)));
  return (
    <DndContext sensors={[sensor]} onDragEnd={move}>
      <SortableContext items={items}>
        {items.map((id) => (
          <Card key={id} id={id} />
        ))}
      </SortableContext>
    </DndContext>
  );
}

mount(<List />);
