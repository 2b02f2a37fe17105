import { DayPicker } from 'react-day-picker';
import 'react-day-picker/style.css';
import { Counter, Row, State } from './parts.jsx';

const march = new Date(2030, 2);

export const Calendar = () => (
  <>
    <Row>
      <Counter />
    </Row>
    <State>
      {(range, setRange) => (
        <DayPicker
          animate
          mode="range"
          captionLayout="dropdown"
          defaultMonth={march}
          startMonth={new Date(2029, 0)}
          endMonth={new Date(2031, 11)}
          disabled={{ dayOfWeek: [0] }}
          selected={range}
          onSelect={setRange}
          footer={range?.from ? `From ${range.from.toDateString()}` : 'Pick the first day'}
        />
      )}
    </State>
  </>
);
