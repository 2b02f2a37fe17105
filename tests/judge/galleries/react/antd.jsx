import * as A from 'antd';
import dayjs from 'dayjs';
import { FRUITS, ORDERS, TREE } from '../samples.js';
import { Counter, Row, State } from './parts.jsx';

const options = FRUITS.map((fruit) => ({ value: fruit.toLowerCase(), label: fruit }));
const items = FRUITS.slice(0, 3).map((fruit) => ({ key: fruit, label: fruit }));
const panels = items.map((item) => ({ ...item, children: `All about ${item.label}` }));
const wide = { width: 170 };

export const Inputs = () => (
  <>
    <Row>
      <Counter as={A.Button} type="primary" />
      <A.Checkbox>Gift</A.Checkbox>
      <A.Switch aria-label="Express" />
      <A.Radio.Group options={['Card', 'Cash']} defaultValue="Card" />
      <A.Segmented options={['List', 'Tiles']} />
      <A.Rate count={3} />
    </Row>
    <Row>
      <A.Input placeholder="Name" allowClear style={wide} />
      <A.InputNumber aria-label="Crates" min={1} max={99} defaultValue={5} />
      <A.Input.TextArea placeholder="Notes" showCount maxLength={80} style={wide} />
      <A.Slider defaultValue={30} step={10} ariaLabelForHandle="Volume" style={wide} />
    </Row>
    <Row>
      <A.Select aria-label="Fruit" options={options} defaultValue="apple" style={wide} />
      <A.Select aria-label="Basket" mode="multiple" options={options} style={wide} />
      <A.AutoComplete aria-label="Search" options={options} style={wide} />
      <A.TreeSelect aria-label="Kind" treeData={TREE} fieldNames={{ value: 'id', label: 'title' }} style={wide} />
      <A.Cascader aria-label="Shelf" options={TREE} fieldNames={{ value: 'id', label: 'title' }} style={wide} />
      <A.DatePicker aria-label="Delivery" defaultValue={dayjs('2030-03-15')} />
    </Row>
    <A.Form layout="inline" name="address">
      <A.Form.Item label="City" name="city" rules={[{ required: true, min: 3 }]}>
        <A.Input />
      </A.Form.Item>
      <A.Button htmlType="submit">Save</A.Button>
    </A.Form>
  </>
);

export function Overlays() {
  const [message, messages] = A.message.useMessage();
  const [notification, notifications] = A.notification.useNotification();
  return (
    <>
      {messages}
      {notifications}
      <Row>
        <State initial={false}>
          {(open, setOpen) => (
            <>
              <A.Button onClick={() => setOpen(true)}>Edit</A.Button>
              <A.Modal title="Edit the order" open={open} onOk={() => setOpen(false)} onCancel={() => setOpen(false)}>
                <A.Input placeholder="Remark" />
              </A.Modal>
            </>
          )}
        </State>
        <State initial={false}>
          {(open, setOpen) => (
            <>
              <A.Button onClick={() => setOpen(true)}>Drawer</A.Button>
              <A.Drawer title="Filters" open={open} onClose={() => setOpen(false)}>
                <A.Checkbox>Only open orders</A.Checkbox>
              </A.Drawer>
            </>
          )}
        </State>
        <A.Dropdown menu={{ items }}>
          <A.Button>Options</A.Button>
        </A.Dropdown>
        <A.Popconfirm title="Delete the order?">
          <A.Button danger>Delete</A.Button>
        </A.Popconfirm>
        <A.Popover content="Twelve crates" trigger="click">
          <A.Button>Details</A.Button>
        </A.Popover>
        <A.Tooltip title="Sends it now">
          <A.Button onClick={() => message.success({ content: 'Sent', duration: 0, key: 'sent' })}>Send</A.Button>
        </A.Tooltip>
        <A.Button onClick={() => notification.open({ title: 'Order saved', duration: 0, key: 'saved' })}>
          Notify
        </A.Button>
      </Row>
      <A.Alert title="All is well" closable />
      <A.Menu
        mode="horizontal"
        items={[
          { key: 'home', label: 'Home' },
          { key: 'fruit', label: 'Fruit', children: items },
        ]}
      />
      <A.Tabs items={panels} />
      <A.Collapse items={panels.slice(0, 2)} />
    </>
  );
}

const columns = [
  { title: 'Order', dataIndex: 'id', sorter: (a, b) => a.id - b.id },
  {
    title: 'Fruit',
    dataIndex: 'fruit',
    filters: FRUITS.slice(0, 2).map((fruit) => ({ text: fruit, value: fruit })),
    onFilter: (value, { fruit }) => value === fruit,
  },
];

export const Data = () => (
  <>
    <Row>
      <A.Breadcrumb items={[{ title: 'Shop', href: '#shop' }, { title: 'Orders' }]} />
      <A.Tag closable>Open</A.Tag>
      <A.Badge count={12}>
        <A.Avatar>O</A.Avatar>
      </A.Badge>
      <A.Progress percent={40} style={wide} />
      <A.Tree checkable treeData={TREE} fieldNames={{ key: 'id' }} />
    </Row>
    <State initial={0}>
      {(step, setStep) => <A.Steps current={step} onChange={setStep} items={[{ title: 'Cart' }, { title: 'Pay' }]} />}
    </State>
    <A.Table
      size="small"
      rowKey="id"
      columns={columns}
      dataSource={ORDERS}
      rowSelection={{}}
      pagination={{ pageSize: 4 }}
      expandable={{ expandedRowRender: ({ crates }) => `${crates} crates` }}
    />
  </>
);
