import * as Slider from '@radix-ui/react-slider';
import Select from 'react-select';
import { mount } from './mount.jsx';

const state = { saved: 20 };
window.state = () => state;
const options = ['Assam', 'Bancha', 'Ceylon'].map((label) => ({ label, value: label }));

mount(
  <>
    <Slider.Root
      id="track"
      defaultValue={[20]}
      onValueCommit={([saved]) => (state.saved = saved)}
      style={{ position: 'relative', display: 'flex', width: 400, height: 20 }}
    >
      <Slider.Track style={{ flexGrow: 1, background: 'gray' }} />
      <Slider.Thumb aria-label="Volume" style={{ display: 'block', width: 20, height: 20, background: 'blue' }} />
    </Slider.Root>
    <Select aria-label="Tea" isSearchable={false} options={options} onChange={({ value }) => (state.tea = value)} />
    <Select
      aria-label="Blend"
      isMulti
      options={options}
      onChange={(chosen) => (state.blend = chosen.map(({ value }) => value))}
    />
  </>,
);
