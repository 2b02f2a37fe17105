import {
  Autocomplete,
  Button,
  Checkbox,
  FormControlLabel,
  MenuItem,
  Radio,
  RadioGroup,
  Slider,
  Stack,
  Switch,
  TextField,
} from '@mui/material';
import { DatePicker, LocalizationProvider } from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { useState } from 'react';
import { mount } from './mount.jsx';

function Form() {
  const [form, setForm] = useState({ plan: '', tags: ['Old'], size: 'S', volume: 10 });
  window.state = () => ({ ...form, start: form.start?.format('YYYY-MM-DD') });
  const set =
    (key, read = ({ target }) => target.value) =>
    (...args) =>
      setForm((last) => ({ ...last, [key]: read(...args) }));
  const second = (_event, value) => value;
  const items = (...names) =>
    names.map((name) => (
      <MenuItem key={name} value={name}>
        {name}
      </MenuItem>
    ));
  function submit(event) {
    event.preventDefault();
    setForm({ ...form, isSent: true });
  }
  return (
    <Stack component="form" spacing={1} onSubmit={submit}>
      <TextField label="Name" onChange={set('name')} />
      <TextField label="Age" type="number" onChange={set('age')} />
      <TextField label="Notes" multiline onChange={set('notes')} />
      <TextField label="Plan" select value={form.plan} onChange={set('plan')}>
        {items('Free', 'Pro')}
      </TextField>
      <TextField
        label="Tags"
        select
        slotProps={{ select: { multiple: true } }}
        value={form.tags}
        onChange={set('tags')}
      >
        {items('Old', 'Red', 'Blue')}
      </TextField>
      <Autocomplete
        options={['Chile', 'China', 'Peru']}
        onChange={set('country', second)}
        renderInput={(input) => <TextField {...input} label="Country" />}
      />
      <LocalizationProvider dateAdapter={AdapterDayjs}>
        <DatePicker label="Start" onChange={set('start', (date) => date)} />
      </LocalizationProvider>
      <TextField label="End" type="date" onChange={set('end')} />
      <FormControlLabel label="Terms" control={<Checkbox onChange={set('terms', second)} />} />
      <RadioGroup row aria-label="Size" value={form.size} onChange={set('size')}>
        {['S', 'M'].map((size) => (
          <FormControlLabel key={size} label={`Size ${size}`} value={size} control={<Radio />} />
        ))}
      </RadioGroup>
      <FormControlLabel label="News" control={<Switch onChange={set('news', second)} />} />
      <Slider aria-label="Volume" value={form.volume} onChange={set('volume', second)} />
      <Button type="submit">Send</Button>
    </Stack>
  );
}

mount(<Form />);
