import { AllCommunityModule, ModuleRegistry } from 'ag-grid-community';
import { AgGridReact } from 'ag-grid-react';
import { ORDERS } from '../samples.js';
import { Counter, Row } from './parts.jsx';

ModuleRegistry.registerModules([AllCommunityModule]);

const columns = [
  { field: 'id', headerName: 'Order' },
  { field: 'fruit', filter: true, editable: true },
  { field: 'crates', editable: true },
];
const selection = { mode: 'multiRow' };

export const Grid = () => (
  <>
    <Row>
      <Counter />
    </Row>
    <div style={{ height: 420 }}>
      <AgGridReact
        rowData={ORDERS}
        columnDefs={columns}
        rowSelection={selection}
        pagination
        paginationPageSize={6}
        paginationPageSizeSelector={[6, 12]}
      />
    </div>
  </>
);
