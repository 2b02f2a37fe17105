import * as M from '@mui/material';
import { DateCalendar, DatePicker, LocalizationProvider, TimeField } from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import dayjs from 'dayjs';
import { useState } from 'react';
import { FRUITS, ORDERS } from '../samples.js';
import { Counter, Row, State } from './parts.jsx';

const items = (onClick) =>
  FRUITS.map((fruit) => (
    <M.MenuItem key={fruit} value={fruit} onClick={onClick}>
      {fruit}
    </M.MenuItem>
  ));

export const Inputs = () => (
  <>
    <Row>
      <Counter as={M.Button} variant="contained" />
      <M.Button disabled>Locked</M.Button>
      <M.ButtonGroup>
        <M.Button>Left</M.Button>
        <M.Button>Right</M.Button>
      </M.ButtonGroup>
      <M.Fab size="small" aria-label="Add">
        +
      </M.Fab>
      <State initial="list">
        {(view, setView) => (
          <M.ToggleButtonGroup exclusive value={view} onChange={(_, next) => setView(next)} aria-label="View">
            <M.ToggleButton value="list">List</M.ToggleButton>
            <M.ToggleButton value="tiles">Tiles</M.ToggleButton>
          </M.ToggleButtonGroup>
        )}
      </State>
    </Row>
    <Row>
      <M.TextField label="Name" helperText="As on the card" required />
      <M.TextField label="Notes" multiline variant="filled" />
      <M.TextField label="Crates" type="number" variant="standard" />
    </Row>
    <Row>
      <M.TextField select label="Fruit" defaultValue="Apple" sx={{ width: 160 }}>
        {items()}
      </M.TextField>
      <M.Autocomplete
        options={FRUITS}
        sx={{ width: 200 }}
        renderInput={(props) => <M.TextField {...props} label="Search" />}
      />
      <M.Autocomplete
        multiple
        options={FRUITS}
        sx={{ width: 280 }}
        renderInput={(props) => <M.TextField {...props} label="Basket" />}
      />
    </Row>
    <Row>
      <M.FormControlLabel control={<M.Checkbox />} label="Gift" />
      <M.FormControlLabel control={<M.Switch />} label="Express" />
      <M.RadioGroup row defaultValue="card" name="payment">
        <M.FormControlLabel value="card" control={<M.Radio />} label="Card" />
        <M.FormControlLabel value="cash" control={<M.Radio />} label="Cash" />
      </M.RadioGroup>
      <M.Rating name="stars" defaultValue={2} />
      <M.Slider defaultValue={30} step={10} aria-label="Volume" valueLabelDisplay="auto" sx={{ width: 160 }} />
    </Row>
  </>
);

/** A button, and what it opens. */
function Opener({ label, children }) {
  const [anchor, setAnchor] = useState(null);
  return (
    <>
      <M.Button onClick={(event) => setAnchor(event.currentTarget)}>{label}</M.Button>
      {children({ open: !!anchor, onClose: () => setAnchor(null) }, anchor)}
    </>
  );
}

export const Overlays = () => (
  <>
    <Row>
      <Opener label="Delete">
        {(props) => (
          <M.Dialog {...props}>
            <M.DialogTitle>Delete the order?</M.DialogTitle>
            <M.DialogContent>
              <M.TextField label="Reason" margin="dense" />
            </M.DialogContent>
            <M.DialogActions>
              <M.Button onClick={props.onClose}>Cancel</M.Button>
              <M.Button onClick={props.onClose}>Delete</M.Button>
            </M.DialogActions>
          </M.Dialog>
        )}
      </Opener>
      <Opener label="Menu">
        {(props, anchor) => (
          <M.Menu {...props} anchorEl={anchor}>
            {items(props.onClose)}
          </M.Menu>
        )}
      </Opener>
      <Opener label="Popover">
        {(props, anchor) => (
          <M.Popover {...props} anchorEl={anchor}>
            <M.Button onClick={props.onClose}>Got it</M.Button>
          </M.Popover>
        )}
      </Opener>
      <Opener label="Drawer">
        {(props) => (
          <M.Drawer {...props}>
            <M.List>
              <M.ListItemButton onClick={props.onClose}>Inbox</M.ListItemButton>
              <M.ListItemButton>Drafts</M.ListItemButton>
            </M.List>
          </M.Drawer>
        )}
      </Opener>
      <Opener label="Notify">
        {({ open, onClose }) => (
          <M.Snackbar open={open} message="Order saved" action={<M.Button onClick={onClose}>Undo</M.Button>} />
        )}
      </Opener>
      <M.Tooltip title="Sends it now">
        <M.Button>Send</M.Button>
      </M.Tooltip>
      <State initial={true}>
        {(isShown, setShown) => isShown && <M.Alert onClose={() => setShown(false)}>All is well</M.Alert>}
      </State>
    </Row>
    {['Shipping', 'Returns'].map((title) => (
      <M.Accordion key={title}>
        <M.AccordionSummary>{title}</M.AccordionSummary>
        <M.AccordionDetails>
          About {title.toLowerCase()}. <M.Link href="#more">More on {title}</M.Link>
        </M.AccordionDetails>
      </M.Accordion>
    ))}
    <State initial={0}>
      {(tab, setTab) => (
        <>
          <M.Tabs value={tab} onChange={(_, next) => setTab(next)}>
            {FRUITS.slice(0, 3).map((fruit) => (
              <M.Tab key={fruit} label={fruit} />
            ))}
          </M.Tabs>
          <p>All about {FRUITS[tab]}</p>
          <M.Stepper nonLinear activeStep={tab}>
            {['Cart', 'Address', 'Pay'].map((step, index) => (
              <M.Step key={step}>
                <M.StepButton onClick={() => setTab(index)}>{step}</M.StepButton>
              </M.Step>
            ))}
          </M.Stepper>
        </>
      )}
    </State>
    <M.SpeedDial ariaLabel="Share" icon={<M.SpeedDialIcon />} sx={{ position: 'fixed', bottom: 16, right: 16 }}>
      <M.SpeedDialAction icon="P" slotProps={{ tooltip: { title: 'Print' } }} />
    </M.SpeedDial>
  </>
);

export function Data() {
  const [orders, setOrders] = useState(ORDERS);
  const [page, setPage] = useState(0);
  const [sign, setSign] = useState(1);
  const shown = orders.toSorted((a, b) => sign * (a.id - b.id)).slice(page * 4, page * 4 + 4);
  return (
    <>
      <Row>
        <M.Breadcrumbs>
          <M.Link href="#shop">Shop</M.Link>
          <span>Orders</span>
        </M.Breadcrumbs>
        <M.Badge badgeContent={orders.length} color="primary">
          <M.Avatar>O</M.Avatar>
        </M.Badge>
        <State initial={true}>
          {(isShown, setShown) => isShown && <M.Chip label="Open" onDelete={() => setShown(false)} />}
        </State>
        <M.LinearProgress variant="determinate" value={40} aria-label="Packed" sx={{ width: 120 }} />
      </Row>
      <M.Table size="small">
        <M.TableHead>
          <M.TableRow>
            <M.TableCell sortDirection={sign > 0 ? 'asc' : 'desc'}>
              <M.TableSortLabel active direction={sign > 0 ? 'asc' : 'desc'} onClick={() => setSign(-sign)}>
                Order
              </M.TableSortLabel>
            </M.TableCell>
            <M.TableCell>Fruit</M.TableCell>
            <M.TableCell>Actions</M.TableCell>
          </M.TableRow>
        </M.TableHead>
        <M.TableBody>
          {shown.map(({ id, fruit }, index) => (
            <M.TableRow key={index} hover>
              <M.TableCell>Order {id}</M.TableCell>
              <M.TableCell>{fruit}</M.TableCell>
              <M.TableCell>
                <M.Button onClick={() => setOrders(orders.filter((order) => order.id !== id))}>Remove</M.Button>
              </M.TableCell>
            </M.TableRow>
          ))}
        </M.TableBody>
      </M.Table>
      <M.Pagination count={3} page={page + 1} onChange={(_, next) => setPage(next - 1)} />
      <M.BottomNavigation showLabels value={page} onChange={(_, next) => setPage(next)}>
        <M.BottomNavigationAction label="Recent" />
        <M.BottomNavigationAction label="Older" />
      </M.BottomNavigation>
    </>
  );
}

export const Dates = () => (
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <Row>
      <DatePicker label="Delivery" defaultValue={dayjs('2030-03-15')} />
      <TimeField label="Hour" defaultValue={dayjs('2030-03-15T10:30')} />
    </Row>
    <DateCalendar defaultValue={dayjs('2030-06-10')} />
  </LocalizationProvider>
);
