import * as R from 'radix-ui';
import { useState } from 'react';
import { FRUITS } from '../samples.js';
import { Counter, Row } from './parts.jsx';
import './radix.css';

const { unstable_OneTimePasswordField: Code, unstable_PasswordToggleField: Password } = R;

export const Inputs = () => (
  <>
    <Row>
      <Counter />
      <R.Checkbox.Root id="gift" className="box">
        <R.Checkbox.Indicator>✓</R.Checkbox.Indicator>
      </R.Checkbox.Root>
      <R.Label.Root htmlFor="gift">Gift</R.Label.Root>
      <R.Switch.Root className="box" aria-label="Express" />
      <R.Toggle.Root>Bold</R.Toggle.Root>
      <R.RadioGroup.Root defaultValue="Card" aria-label="Payment">
        {['Card', 'Cash'].map((way) => (
          <R.RadioGroup.Item key={way} value={way} className="box" aria-label={way} />
        ))}
      </R.RadioGroup.Root>
      <R.Slider.Root className="slider" defaultValue={[30]} step={10}>
        <R.Slider.Track className="track" />
        <R.Slider.Thumb className="thumb" aria-label="Volume" />
      </R.Slider.Root>
      <R.Progress.Root value={40} aria-label="Packed" className="slider" />
    </Row>
    <Row>
      <R.Select.Root>
        <R.Select.Trigger aria-label="Fruit">
          <R.Select.Value placeholder="Choose" />
        </R.Select.Trigger>
        <R.Select.Portal>
          <R.Select.Content className="panel" position="popper">
            <R.Select.Viewport>
              {FRUITS.map((fruit) => (
                <R.Select.Item key={fruit} value={fruit}>
                  <R.Select.ItemText>{fruit}</R.Select.ItemText>
                </R.Select.Item>
              ))}
            </R.Select.Viewport>
          </R.Select.Content>
        </R.Select.Portal>
      </R.Select.Root>
      <R.Toolbar.Root aria-label="Format">
        <R.Toolbar.ToggleGroup type="single" aria-label="Alignment">
          {['Left', 'Centre'].map((side) => (
            <R.Toolbar.ToggleItem key={side} value={side}>
              {side}
            </R.Toolbar.ToggleItem>
          ))}
        </R.Toolbar.ToggleGroup>
        <R.Toolbar.Link href="#help">Help</R.Toolbar.Link>
      </R.Toolbar.Root>
      <Code.Root>
        {[0, 1, 2].map((index) => (
          <Code.Input key={index} className="box" />
        ))}
      </Code.Root>
      <Password.Root>
        <Password.Input aria-label="Passphrase" />
        <Password.Toggle>
          <Password.Slot visible="Hide" hidden="Show" />
        </Password.Toggle>
      </Password.Root>
    </Row>
    <R.Form.Root onSubmit={(event) => event.preventDefault()} className="row">
      <R.Form.Field name="city">
        <R.Form.Label>City</R.Form.Label>
        <R.Form.Control required />
        <R.Form.Message match="valueMissing">Name a city</R.Form.Message>
      </R.Form.Field>
      <R.Form.Submit>Save</R.Form.Submit>
    </R.Form.Root>
    <R.Tabs.Root defaultValue="Apple">
      <R.Tabs.List>
        {FRUITS.slice(0, 3).map((fruit) => (
          <R.Tabs.Trigger key={fruit} value={fruit}>
            {fruit}
          </R.Tabs.Trigger>
        ))}
      </R.Tabs.List>
      {FRUITS.slice(0, 3).map((fruit) => (
        <R.Tabs.Content key={fruit} value={fruit}>
          All about {fruit}
        </R.Tabs.Content>
      ))}
    </R.Tabs.Root>
    <R.Accordion.Root type="single" collapsible>
      {['Shipping', 'Returns'].map((title) => (
        <R.Accordion.Item key={title} value={title}>
          <R.Accordion.Header>
            <R.Accordion.Trigger>{title}</R.Accordion.Trigger>
          </R.Accordion.Header>
          <R.Accordion.Content>About {title.toLowerCase()}</R.Accordion.Content>
        </R.Accordion.Item>
      ))}
    </R.Accordion.Root>
    <R.ScrollArea.Root type="always" style={{ width: 200, height: 60 }}>
      <R.ScrollArea.Viewport style={{ height: 60 }}>
        {FRUITS.map((fruit) => (
          <p key={fruit}>Crate of {fruit}</p>
        ))}
      </R.ScrollArea.Viewport>
      <R.ScrollArea.Scrollbar />
    </R.ScrollArea.Root>
  </>
);

/** The three kinds of menu have the same parts. */
const MenuContent = ({ kind: Menu, onPick }) => (
  <Menu.Portal>
    <Menu.Content className="panel">
      <Menu.Item onSelect={() => onPick('Rename')}>Rename</Menu.Item>
      <Menu.Item disabled>Archive</Menu.Item>
      <Menu.CheckboxItem checked>Pinned</Menu.CheckboxItem>
      <Menu.Sub>
        <Menu.SubTrigger>Send to</Menu.SubTrigger>
        <Menu.Portal>
          <Menu.SubContent className="panel">
            <Menu.Item onSelect={() => onPick('Mail')}>Mail</Menu.Item>
          </Menu.SubContent>
        </Menu.Portal>
      </Menu.Sub>
    </Menu.Content>
  </Menu.Portal>
);

export function Overlays() {
  const [picked, setPicked] = useState('nothing');
  const [isToasting, setToasting] = useState(false);
  return (
    <R.Toast.Provider duration={Infinity}>
      <h1>Orders</h1>
      <p>Picked: {picked}</p>
      <Row>
        <R.Dialog.Root>
          <R.Dialog.Trigger>Edit</R.Dialog.Trigger>
          <R.Dialog.Portal>
            <R.Dialog.Overlay className="veil" />
            <R.Dialog.Content className="panel modal">
              <R.Dialog.Title>Edit the order</R.Dialog.Title>
              <R.Dialog.Description>It is sent at noon.</R.Dialog.Description>
              <input aria-label="Remark" />
              <R.Dialog.Close onClick={() => setToasting(true)}>Save</R.Dialog.Close>
            </R.Dialog.Content>
          </R.Dialog.Portal>
        </R.Dialog.Root>
        <R.AlertDialog.Root>
          <R.AlertDialog.Trigger>Delete</R.AlertDialog.Trigger>
          <R.AlertDialog.Portal>
            <R.AlertDialog.Overlay className="veil" />
            <R.AlertDialog.Content className="panel modal">
              <R.AlertDialog.Title>Delete the order?</R.AlertDialog.Title>
              <R.AlertDialog.Description>It cannot be undone.</R.AlertDialog.Description>
              <R.AlertDialog.Cancel>Cancel</R.AlertDialog.Cancel>
              <R.AlertDialog.Action onClick={() => setPicked('Delete')}>Delete</R.AlertDialog.Action>
            </R.AlertDialog.Content>
          </R.AlertDialog.Portal>
        </R.AlertDialog.Root>
        <R.DropdownMenu.Root>
          <R.DropdownMenu.Trigger>Options</R.DropdownMenu.Trigger>
          <MenuContent kind={R.DropdownMenu} onPick={setPicked} />
        </R.DropdownMenu.Root>
        <R.ContextMenu.Root>
          <R.ContextMenu.Trigger>Order 1001</R.ContextMenu.Trigger>
          <MenuContent kind={R.ContextMenu} onPick={setPicked} />
        </R.ContextMenu.Root>
        <R.Menubar.Root>
          {['File', 'View'].map((title) => (
            <R.Menubar.Menu key={title}>
              <R.Menubar.Trigger>{title}</R.Menubar.Trigger>
              <MenuContent kind={R.Menubar} onPick={setPicked} />
            </R.Menubar.Menu>
          ))}
        </R.Menubar.Root>
      </Row>
      <Row>
        <R.Popover.Root>
          <R.Popover.Trigger>Filter</R.Popover.Trigger>
          <R.Popover.Portal>
            <R.Popover.Content className="panel">
              <input aria-label="At least" />
              <R.Popover.Close>Done</R.Popover.Close>
            </R.Popover.Content>
          </R.Popover.Portal>
        </R.Popover.Root>
        <R.HoverCard.Root openDelay={200}>
          <R.HoverCard.Trigger href="#grower">Grower</R.HoverCard.Trigger>
          <R.HoverCard.Content className="panel">Grows five kinds of fruit</R.HoverCard.Content>
        </R.HoverCard.Root>
        <R.Tooltip.Provider>
          <R.Tooltip.Root>
            <R.Tooltip.Trigger>Send</R.Tooltip.Trigger>
            <R.Tooltip.Content className="panel">Sends it now</R.Tooltip.Content>
          </R.Tooltip.Root>
        </R.Tooltip.Provider>
        <R.Collapsible.Root>
          <R.Collapsible.Trigger>Details</R.Collapsible.Trigger>
          <R.Collapsible.Content>Twelve crates</R.Collapsible.Content>
        </R.Collapsible.Root>
      </Row>
      <R.NavigationMenu.Root>
        <R.NavigationMenu.List>
          <R.NavigationMenu.Item>
            <R.NavigationMenu.Trigger>Learn</R.NavigationMenu.Trigger>
            <R.NavigationMenu.Content className="panel">
              <R.NavigationMenu.Link href="#guide">Guide</R.NavigationMenu.Link>
            </R.NavigationMenu.Content>
          </R.NavigationMenu.Item>
        </R.NavigationMenu.List>
      </R.NavigationMenu.Root>
      <R.Toast.Root className="panel" open={isToasting} onOpenChange={setToasting}>
        <R.Toast.Title>Order saved</R.Toast.Title>
        <R.Toast.Close>Dismiss</R.Toast.Close>
      </R.Toast.Root>
      <R.Toast.Viewport className="toasts" />
    </R.Toast.Provider>
  );
}
