import assert from 'node:assert/strict';
import { test } from 'node:test';
import { redactBody } from './bodies.ts';
import { scrub } from './redact.ts';
import { toEntry } from './serialize.ts';

const RANDOM = 'LEAK7f3a9c1e5b8d2046af';

/** The same data as a logged object, as a body, and as JSON inside a line of text. */
const everyWay = (data, hasFailed) => [
  JSON.stringify(toEntry(data)),
  redactBody(JSON.stringify(data), 'application/json', hasFailed),
  scrub(`Got ${JSON.stringify(data)}`, 9000).slice(4),
];

test('what explains a failure, or is no secret, is shown', () => {
  for (const data of [
    { password: ['This password is too short.'] },
    { errors: { password: ["can't be blank", 'is too short (minimum is 6 characters)'], token: 'expired' } },
    { password: { message: 'Required', type: 'required' } },
    { session_date: '2031-02-03T10:00:00Z', max_tokens: 4096, token_type: 'Bearer', tokenCount: 7, sessions: 3 },
    { hasPassword: false, password: null, token: '', isAuthenticated: true, authorName: 'Ada', passenger: 'Bo' },
    { auth: { user: { name: 'Ada', roles: ['admin'] }, status: 'failed', error: 'Wrong password' } },
    { session: { expires: '2031-02-03', user: { email: 'ada@example.test' } } },
    { code: 'E_BUSY', key: 'row-1', zip_code: '10115', statusCode: 404, primaryKey: 'id', publicKey: 'abc' },
    { name: 'password', message: 'Too short', passwordPolicy: { minLength: 8 }, tokenUrl: '/oauth/token' },
  ])
    for (const shown of everyWay(data)) assert.equal(shown, JSON.stringify(data));
  for (const text of [
    'password: must be longer',
    'Invalid token: expired',
    'Unexpected token: <',
    'Session expired: log in again',
    'max_tokens=4096&hasPassword=false',
    '<meta name="viewport" content="width=device-width"><input name="email" value="ada@example.test">',
    'Bearer token is missing',
  ])
    assert.equal(scrub(text, 9000), text);
});

test("a failed answer's reason is shown in any language, and an echoed password is not", () => {
  const reasons = JSON.stringify({ password: ['Das Passwort ist zu kurz.', '密码太短'] });
  assert.equal(redactBody(reasons, 'application/json', true), reasons);
  assert.doesNotMatch(redactBody('{"input":{"password":"LEAK"}}', 'application/json', true), /LEAK/);
  assert.doesNotMatch(redactBody('{"password":"LEAK is not a word"}', 'application/json', false), /LEAK/);
});

test('a secret is hidden under each of its usual names, and beside its name', () => {
  const names = `password newPassword password_confirmation passwordHash passwd pwd passphrase accessToken X-CSRF-Token
    client_secret apiKey x-api-key secretKey AWS_SECRET_ACCESS_KEY private_key encryptionKey licenseKey otp totp otpCode
    verification_code mfaCode oneTimeCode recoveryCodes authCode code_verifier sessionId PHPSESSID connect.sid sid
    session cookie authorization jwt cvv cardNumber mnemonic accesstoken credential userPin`.split(/\s+/);
  for (const name of names) {
    for (const data of [
      { [name]: 'LEAK' },
      { [name]: ['LEAK'] },
      { name, value: 'LEAK' },
      { value: 'LEAK', field: name },
      { op: 'replace', path: `/user/${name}`, value: 'LEAK' },
    ])
      for (const shown of everyWay(data)) assert.doesNotMatch(shown, /LEAK/);
    for (const text of [`${name}=LEAK`, `'${name}' => 'LEAK'`, `[${name}] => LEAK`, `:${name}=>"LEAK"`])
      assert.doesNotMatch(scrub(text, 9000), /LEAK/, text);
  }
  for (const data of [
    { otp: 4711, pin: 4711, token: 471100 },
    { password: { value: 'LEAK' }, secrets: { database: 'LEAK' }, cookies: { a: 'LEAK' } },
    { auth: { user: 'ada', pass: 'LEAK', nonce: RANDOM }, tokens: { access: 'LEAK' }, session: { id: 'LEAK' } },
    { token_for_upload: RANDOM },
  ])
    for (const shown of everyWay(data, true)) assert.doesNotMatch(shown, /LEAK|4711/);
});

test('a secret is hidden by its own look, and in markup', () => {
  for (const text of [
    '-----BEGIN RSA PRIVATE KEY-----\nLEAK\nLEAK\n-----END RSA PRIVATE KEY-----',
    JSON.stringify({ pem: '-----BEGIN PRIVATE KEY-----\nLEAK' }),
    `using sk_live_${RANDOM} and ghp_${RANDOM}`,
    '<meta name="csrf-token" content="LEAK">',
    "<meta content='LEAK' name='csrf-token'/>",
    JSON.stringify('<input type="hidden" name="_token" value="LEAK">'),
    '<input value=LEAK type=password>',
    '<apiKey>LEAK</apiKey>',
    'password: LEAK is invalid',
  ])
    assert.doesNotMatch(scrub(text, 9000), /LEAK/, text);
});

test('a body that is cut keeps all that came, with its secrets hidden', () => {
  const whole = JSON.stringify({
    session: { token: 'LEAK', user: 'Ada' },
    rows: [{ a: 'x,]' }, { pin: 'LEAK' }, 'end'],
  });
  for (let length = 2; length < whole.length; length++)
    assert.doesNotMatch(redactBody(whole.slice(0, length), 'application/json', false), /LE/);
  assert.match(redactBody(whole.slice(0, -3), 'application/json', false), /"user":"Ada".*"a":"x,\]"/);
});

test('no text makes the search slow', () => {
  for (const unit of ['<input ', '{"name":', 'token="', 'a', '"password":[', '-----BEGIN PRIVATE', '<a>', 'auth={'])
    assert.ok(scrub(unit.repeat(200_000), 65_536).length <= 65_536);
});
