// The servers' sides of the test apps, as source for a Vite config.

export const slowlyServed = `
  if (request.url === '/slow') return void setTimeout(() => response.end('ok'), 300);
  if (request.url !== '/export') return next();
  response.writeHead(200, { 'content-disposition': 'attachment; filename=report.csv' }).end('a;b');`;

export const SESSION = 'session-value-8f3a1c';
export const REFRESH = 'refresh-value-77d0e2';

/** `/login` sets cookies that no script can read. `/api/me` says which of them it got. */
export const withLogin = `
  const has = (value) => !!request.headers.cookie?.includes(value);
  if (request.url === '/login') {
    const cookies = ['sid=${SESSION}; HttpOnly; Path=/', 'refresh=${REFRESH}; HttpOnly; Path=/api', 'theme=dark; Path=/'];
    return void response.writeHead(302, { 'set-cookie': cookies, location: '/' }).end();
  }
  if (request.url !== '/api/me') return next();
  response.end(has('${SESSION}') && has('${REFRESH}') ? 'Ada' : 'nobody');`;

export const ACCOUNT = `<h1>Account</h1><a href="/login" onclick="localStorage.plan = 'pro'; sessionStorage.step = '2'">Log in</a><p id="who"></p>
<script>fetch('/api/me').then((r) => r.text()).then((name) => (who.textContent = ['Hello', name, localStorage.plan, sessionStorage.step, document.cookie].join(' ')))</script>`;
