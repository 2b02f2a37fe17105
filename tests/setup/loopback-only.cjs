// Loaded into the dev servers under test, some of which look for updates.
const dns = require('node:dns');

const { lookup } = dns;
dns.lookup = (host, ...rest) =>
  !host || /^(localhost|127\.0\.0\.1|::1?|0\.0\.0\.0)$/.test(host)
    ? lookup(host, ...rest)
    : process.nextTick(rest.at(-1), Object.assign(new Error(`no ${host} in a test`), { code: 'ENOTFOUND' }));
