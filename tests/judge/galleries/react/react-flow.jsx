import { addEdge, Background, Controls, MiniMap, Panel, ReactFlow, useEdgesState, useNodesState } from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { Counter, Row } from './parts.jsx';

const nodeAt = (label, index) => ({
  id: label,
  data: { label },
  position: { x: 60 + index * 130, y: 30 + index * 80 },
});

export function Editor() {
  const [nodes, setNodes, onNodesChange] = useNodesState(['Pick', 'Wash', 'Pack'].map(nodeAt));
  const [edges, setEdges, onEdgesChange] = useEdgesState([
    { id: 'first', source: 'Pick', target: 'Wash', label: 'then' },
  ]);
  const addNode = () => setNodes([...nodes, nodeAt(`Step ${nodes.length + 1}`, nodes.length % 5)]);
  return (
    <>
      <Row>
        <Counter />
      </Row>
      <div style={{ height: 500 }}>
        <ReactFlow
          {...{ nodes, edges, onNodesChange, onEdgesChange }}
          onConnect={(edge) => setEdges(addEdge(edge, edges))}
        >
          <Background />
          <Controls />
          <MiniMap />
          <Panel position="top-right">
            <button onClick={addNode}>Add a step</button>
          </Panel>
        </ReactFlow>
      </div>
    </>
  );
}
