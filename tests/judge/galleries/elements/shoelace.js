import '@shoelace-style/shoelace';
import '@shoelace-style/shoelace/dist/themes/light.css';
import { FRUITS, TREE } from '../samples.js';
import { each, showing } from './mount.js';

const few = FRUITS.slice(0, 3);
const options = each(FRUITS, (fruit) => `<sl-option value="${fruit}">${fruit}</sl-option>`);
const branch = ({ title, children = [] }) => `<sl-tree-item>${title}${each(children, branch)}</sl-tree-item>`;

const inputs = `
<div class="row">
  <sl-button id="count" variant="primary">Count</sl-button><span>Count: 0</span>
  <sl-button disabled>Locked</sl-button>
  <sl-checkbox>Gift</sl-checkbox>
  <sl-switch>Express</sl-switch>
  <sl-radio-group label="Payment" value="Card">${each(['Card', 'Cash'], (way) => `<sl-radio value="${way}">${way}</sl-radio>`)}</sl-radio-group>
  <sl-radio-group label="View" value="List">
    ${each(['List', 'Tiles'], (view) => `<sl-radio-button value="${view}">${view}</sl-radio-button>`)}
  </sl-radio-group>
  <sl-rating label="Stars" max="3"></sl-rating>
</div>
<div class="row">
  <sl-input label="Name" clearable help-text="As on the card"></sl-input>
  <sl-input label="Crates" type="number"></sl-input>
  <sl-textarea label="Notes" rows="1"></sl-textarea>
</div>
<div class="row">
  <sl-select label="Fruit" value="Apple">${options}</sl-select>
  <sl-select label="Basket" multiple clearable>${options}</sl-select>
  <sl-range label="Volume" value="30" step="10"></sl-range>
  <sl-progress-bar label="Packed" value="40" style="width:120px"></sl-progress-bar>
  <sl-tag removable>Open</sl-tag>
  <sl-badge>12</sl-badge>
</div>`;

const overlays = `
<div class="row">
  <sl-button data-call="edit show">Edit</sl-button>
  <sl-button data-call="filters show">Drawer</sl-button>
  <sl-dropdown>
    <sl-button slot="trigger" caret>Options</sl-button>
    <sl-menu>
      <sl-menu-item>Rename</sl-menu-item>
      <sl-menu-item type="checkbox">Pinned</sl-menu-item>
      <sl-menu-item disabled>Archive</sl-menu-item>
    </sl-menu>
  </sl-dropdown>
  <sl-tooltip content="Sends it now"><sl-button data-call="saved show">Send</sl-button></sl-tooltip>
  <sl-breadcrumb><sl-breadcrumb-item href="#shop">Shop</sl-breadcrumb-item><sl-breadcrumb-item>Orders</sl-breadcrumb-item></sl-breadcrumb>
</div>
<sl-dialog id="edit" label="Edit the order">
  <sl-input label="Remark"></sl-input>
  <sl-button slot="footer" data-call="edit hide">Save</sl-button>
</sl-dialog>
<sl-drawer id="filters" label="Filters"><sl-checkbox>Only open orders</sl-checkbox></sl-drawer>
<sl-alert id="saved" closable>Order saved</sl-alert>
<sl-tab-group>
  ${each(few, (fruit) => `<sl-tab slot="nav" panel="${fruit}">${fruit}</sl-tab><sl-tab-panel name="${fruit}">All about ${fruit}</sl-tab-panel>`)}
</sl-tab-group>
<sl-details summary="Shipping">About shipping</sl-details>
<sl-split-panel>
  <sl-tree slot="start" selection="multiple">${each(TREE, branch)}</sl-tree>
  <sl-carousel slot="end" navigation style="height:100px">${each(few, (fruit) => `<sl-carousel-item>Crate of ${fruit}</sl-carousel-item>`)}</sl-carousel>
</sl-split-panel>`;

export const show = showing({ inputs, overlays });
