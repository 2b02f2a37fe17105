import assert from 'node:assert/strict';
import { test } from 'node:test';
import { judgeField, judgeRichText } from './text-verdict.ts';

/** What was typed into an empty field, and what the field then held. */
const FIELDS = {
  'as asked': [['12.50', '12.50']],
  formatted: [
    ['1234.5', '$1,234.50'],
    ['1234.5', '1.234,50 €'],
    ['12,5', '12.50'],
    ['1,250', '1250'],
    ['-5', '(5.00)'],
    ['007', '7'],
    ['3', '03'],
    ['5550100', '555-0100'],
    ['555-0100', '5550100'],
    ['5550100', '+15550100'],
    ['12312030', '12/31/2030'],
    ['123', 'INV-123'],
    ['ab12', 'AB12'],
  ],
  trimmed: [
    ['5k', '5'],
    ['a1b', 'ab'],
  ],
  wrong: [
    ['12.50', '1250'],
    ['1.250', '1250'],
    ['1250', '12.50'],
    ['-5', '5'],
    ['5', '-5'],
    ['5', '50'],
    ['5', '15'],
    ['120', '99'],
    ['0.5', '5'],
    ['tea', 'tteeaa'],
  ],
};
for (const [verdict, cases] of Object.entries(FIELDS)) {
  test(`a field's text is ${verdict}`, () => {
    for (const [typed, held] of cases) assert.equal(judgeField(held, '', typed, ''), verdict, `${typed} as ${held}`);
  });
}

test('a sign counts only at the end of what was there', () => {
  for (const judge of [judgeField, judgeRichText]) {
    assert.equal(judge('Old draft!', 'Old draft', '!', ''), 'as asked');
    assert.equal(judge('Old draft…', 'Old draft', '...', ''), 'formatted');
    assert.equal(judge('!Old draft', 'Old draft', '!', ''), 'wrong');
  }
});
