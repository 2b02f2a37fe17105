// An act leaves the page as real input leaves its twin.

import { without } from './changes.mjs';

export function checkEffect(ours, real) {
  const [onlyOurs, onlyReal] = [without(ours.facts, real.facts), without(real.facts, ours.facts)];
  const some = (facts) => facts.slice(0, 3).join(' ¦ ') || 'nothing';
  if (onlyOurs.length || onlyReal.length)
    return [`only we got: ${some(onlyOurs)}; only real input got: ${some(onlyReal)}`];
  return ours.focus === real.focus ? [] : [`our focus is on ${ours.focus}, and the real one on ${real.focus}`];
}
