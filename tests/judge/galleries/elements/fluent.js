import { webLightTheme } from '@fluentui/tokens';
import { setTheme } from '@fluentui/web-components/web-components-all.js';
import { FRUITS, TREE } from '../samples.js';
import { each, showing } from './mount.js';

setTheme(webLightTheme);

const field = (id, label, control) =>
  `<fluent-field label-position="after"><label slot="label" for="${id}">${label}</label>${control}</fluent-field>`;
const options = `<fluent-listbox>${each(FRUITS, (fruit) => `<fluent-option value="${fruit}">${fruit}</fluent-option>`)}</fluent-listbox>`;
const branch = ({ title, children = [] }) => `<fluent-tree-item>${title}${each(children, branch)}</fluent-tree-item>`;

const inputs = `
<div class="row">
  <fluent-button id="count" appearance="primary">Count</fluent-button><span>Count: 0</span>
  <fluent-button disabled>Locked</fluent-button>
  <fluent-toggle-button>Bold</fluent-toggle-button>
  <fluent-compound-button>Order<span slot="description">Twelve crates</span></fluent-compound-button>
  <fluent-link href="#help">Help</fluent-link>
  <fluent-badge>12</fluent-badge>
  <fluent-avatar name="Orchard"></fluent-avatar>
</div>
<div class="row">
  ${field('gift', 'Gift', '<fluent-checkbox id="gift" slot="input" checked></fluent-checkbox>')}
  ${field('express', 'Express', '<fluent-switch id="express" slot="input"></fluent-switch>')}
  <fluent-radio-group name="payment" aria-label="Payment">
    ${each(['Card', 'Cash'], (way) => field(way, way, `<fluent-radio id="${way}" slot="input" value="${way}"></fluent-radio>`))}
  </fluent-radio-group>
  <fluent-slider aria-label="Volume" value="30" step="10" style="width:160px"></fluent-slider>
  <fluent-progress-bar aria-label="Packed" value="40" style="width:120px"></fluent-progress-bar>
</div>
<div class="row">
  <fluent-text-input>Name</fluent-text-input>
  <fluent-textarea><fluent-label slot="label">Notes</fluent-label></fluent-textarea>
  <fluent-dropdown aria-label="Fruit" placeholder="Choose">${options}</fluent-dropdown>
  <fluent-dropdown aria-label="Search" type="combobox">${options}</fluent-dropdown>
</div>`;

const overlays = `
<div class="row">
  <fluent-button data-call="edit show">Edit</fluent-button>
  <fluent-button data-call="filters show">Drawer</fluent-button>
  <fluent-menu>
    <fluent-menu-button slot="trigger">Options</fluent-menu-button>
    <fluent-menu-list>
      <fluent-menu-item>Rename</fluent-menu-item>
      <fluent-menu-item role="menuitemcheckbox">Pinned</fluent-menu-item>
      <fluent-menu-item disabled>Archive</fluent-menu-item>
    </fluent-menu-list>
  </fluent-menu>
  <fluent-button id="send">Send</fluent-button><fluent-tooltip anchor="send">Sends it now</fluent-tooltip>
</div>
<fluent-dialog id="edit" aria-label="Edit the order">
  <fluent-dialog-body>
    <h2 slot="title">Edit the order</h2>
    <fluent-text-input>Remark</fluent-text-input>
    <fluent-button slot="action" data-call="edit hide">Save</fluent-button>
  </fluent-dialog-body>
</fluent-dialog>
<fluent-drawer id="filters" aria-label="Filters">
  <fluent-drawer-body><fluent-button data-call="filters hide">Done</fluent-button></fluent-drawer-body>
</fluent-drawer>
<fluent-message-bar>All is well</fluent-message-bar>
<fluent-tablist>${each(FRUITS.slice(0, 3), (fruit) => `<fluent-tab id="${fruit}">${fruit}</fluent-tab>`)}</fluent-tablist>
<fluent-accordion>
  ${each(['Shipping', 'Returns'], (title) => `<fluent-accordion-item><span slot="heading">${title}</span>About ${title}</fluent-accordion-item>`)}
</fluent-accordion>
<fluent-tree>${each(TREE, branch)}</fluent-tree>`;

export const show = showing({ inputs, overlays });
