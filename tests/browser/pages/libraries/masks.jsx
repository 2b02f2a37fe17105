import IMask from 'imask';
import { OTPInput } from 'input-otp';
import { useState } from 'react';
import { mount } from './mount.jsx';

const state = {};
window.state = () => state;

function Boxes() {
  const [digits, setDigits] = useState(Array(6).fill(''));
  state.boxes = digits.join('');
  const change =
    (index) =>
    ({ target }) => {
      setDigits(digits.with(index, target.value));
      target.nextElementSibling?.focus();
    };
  return (
    <p id="boxes">
      {digits.map((digit, index) => (
        <input key={index} size={1} maxLength={1} value={digit} onChange={change(index)} />
      ))}
    </p>
  );
}

const masked = (name, options) => (input) => {
  const mask = IMask(input, options).on('accept', () => (state[name] = mask.value));
};

mount(
  <>
    <input id="code" ref={masked('code', { mask: '000-000', lazy: false })} />
    <input id="phone" ref={masked('phone', { mask: '+{1} (000) 000', lazy: false, placeholderChar: '#' })} />
    <Boxes />
    <OTPInput
      id="otp"
      maxLength={6}
      onChange={(otp) => (state.otp = otp)}
      render={({ slots }) => slots.map(({ char }, index) => <b key={index}>{char ?? '-'}</b>)}
    />
  </>,
);
