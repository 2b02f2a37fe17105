// Each client runs twice, against a real server and against a mock of it, and has to see the same.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { bundle, relayFor } from '../browser/harness.mjs';
import { connect, html } from '../browser/page.mjs';
import { launchChromium, launchFirefox } from '../support/browsers.mjs';
import { serveSite } from '../support/site.mjs';

const NEVER = 300_000;
const ANSWERS = {
  list: {
    status: 200,
    body: '{"data":{"names":["é"]}}',
    headers: { 'content-type': 'application/json', 'x-total': '1' },
  },
  refusal: { status: 422, body: '{"error":"No"}', headers: { 'content-type': 'application/json' } },
  empty: { status: 204 },
  markup: { status: 200, body: '<a>1</a>', headers: { 'content-type': 'application/xml' } },
  broken: { fail: true },
  silent: { status: 200, body: 'late', delay: NEVER },
};

function serve({ status, body, headers, fail, delay }, request, response) {
  if (fail) return request.socket.destroy();
  const length = body && { 'content-length': Buffer.byteLength(body) };
  request.resume().on('end', () => delay || response.writeHead(status, { ...headers, ...length }).end(body));
}

/** Runs in the page. */
async function observe(url, isSilent) {
  const { axios, ky, graphql, QueryClient } = window;
  const ownHeaders = (headers) => [...headers].filter(([name]) => /^(content-|x-)/.test(name));
  const ofResponse = async (response) => ({
    ...Object.fromEntries(
      ['ok', 'status', 'statusText', 'url', 'type', 'redirected'].map((key) => [key, response[key]]),
    ),
    headers: ownHeaders(response.headers),
    cloneUrl: response.clone().url,
    text: await response.text(),
  });
  const ofAxios = ({ status, statusText, data, headers, request }) => ({
    status,
    statusText,
    data,
    headers: ownHeaders(Object.entries(headers)),
    url: request.responseURL,
  });
  const xhr = ({ method = 'GET', body, responseType = '', timeout = 0, abortsAt, isSync, again } = {}) =>
    new Promise((resolve) => {
      const [request, log] = [new XMLHttpRequest(), []];
      const note =
        (side) =>
        ({ type }) => {
          const line = `${side}${type} ${request.readyState} ${request.status}`;
          // A real body may come in several parts.
          if (line !== log.at(-1) || request.readyState !== request.LOADING) log.push(line);
          if (type === abortsAt && !side) setTimeout(() => request.abort());
        };
      for (const type of ['readystatechange', 'loadstart', 'load', 'error', 'abort', 'timeout', 'loadend']) {
        request.addEventListener(type, note(''));
        if (!isSync && !isSilent && !url.endsWith('broken')) request.upload.addEventListener(type, note('upload '));
      }
      const send = () => {
        request.open(method, url, !isSync);
        if (!isSync) Object.assign(request, { responseType, timeout });
        request.send(body);
      };
      request.onloadend = () => {
        if (again-- > 0) return send();
        const { response, statusText, responseURL } = request;
        const content = response?.size ?? response?.byteLength ?? response?.documentElement?.outerHTML ?? response;
        resolve({ log, content, statusText, responseURL, type: request.getResponseHeader('Content-Type') });
      };
      send();
    });
  const aborted = (start) => {
    const controller = new AbortController();
    const started = start(controller.signal);
    controller.abort();
    return started;
  };
  const clients = isSilent
    ? {
        'fetch, timed out': () => fetch(url, { signal: AbortSignal.timeout(20) }),
        'fetch, aborted': () => aborted((signal) => fetch(new Request(url, { signal }))),
        'axios, timed out': () => axios.get(url, { timeout: 20 }),
        'axios, aborted': () => axios.get(url, { signal: AbortSignal.timeout(20) }),
        'ky, timed out': () => ky(url, { timeout: 20, retry: 0 }),
        'xhr, timed out': () => xhr({ timeout: 20 }),
        'xhr, aborted': () => xhr({ abortsAt: 'loadstart' }),
      }
    : {
        fetch: () => fetch(url).then(ofResponse),
        'fetch, HEAD': () => fetch(url, { method: 'HEAD' }).then(ofResponse),
        'fetch, with a bad init': () => fetch(url, { body: 'x' }).catch(({ name }) => name),
        axios: () => axios.post(url, { a: 1 }).then(ofAxios),
        'axios on fetch': () => axios.get(url, { adapter: 'fetch' }).then(ofAxios),
        ky: () => ky.post(url, { json: { a: 1 }, retry: 0 }).then(ofResponse),
        query: () =>
          new QueryClient().fetchQuery({
            queryKey: ['a'],
            queryFn: ({ signal }) => ky(url, { signal, retry: 0 }).text(),
          }),
        graphql: () => graphql(url, 'query Names { names }').catch(({ name, response }) => [name, response?.status]),
        'xhr with a body': () => xhr({ method: 'POST', body: 'x' }),
        'xhr, opened again': () => xhr({ again: 1 }),
        'xhr, synchronous': () => xhr({ isSync: true }).catch(({ name }) => name),
        ...Object.fromEntries(
          ['', 'json', 'blob', 'arraybuffer', 'document'].map((responseType) => [
            `xhr as ${responseType}`,
            () => xhr({ responseType }),
          ]),
        ),
      };
  const seen = {};
  for (const [name, run] of Object.entries(clients))
    seen[name] = await run().catch((error) => ({
      error: [
        error.name,
        error.code,
        error.name.endsWith('tError') || error.name === 'TimeoutError' ? '' : error.message,
      ],
      status: error.response?.status,
    }));
  return JSON.parse(JSON.stringify(seen));
}

for (const [engine, launch] of Object.entries({ Chromium: launchChromium, Firefox: launchFirefox })) {
  describe(engine, () => {
    let browser, site;
    before(async () => {
      const routes = Object.entries(ANSWERS).map(([name, answer]) => [
        `/api/${name}`,
        (...exchange) => serve(answer, ...exchange),
      ]);
      const page = html('<script type="module" src="/clients.js"></script>');
      site = await serveSite({
        ...Object.fromEntries(routes),
        '/': page,
        '/clients.js': await bundle('http-clients.js'),
      });
      browser = await launch();
    });
    after(async () => {
      site?.close();
      await browser?.close();
    });

    test('no client can tell a mock from its server', async (t) => {
      const [relay, page] = [await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } }), await browser.newPage()];
      await page.goto(site.url);
      await connect(page, relay);
      for (const [name, answer] of Object.entries(ANSWERS)) {
        // Where no answer comes, Firefox's own XHR departs from the standard, which a mock keeps to.
        const isCompared = ([client]) =>
          !(engine === 'Firefox' && (answer.fail || answer.delay) && client.startsWith('xhr'));
        const script = `(${observe})(${JSON.stringify(`${site.url}/api/${name}`)}, ${name === 'silent'})`;
        const look = async () => Object.fromEntries(Object.entries(await page.evaluate(script)).filter(isCompared));
        const real = await look();
        await relay.json('wu_mock', { url: `/api/${name}`, ...answer });
        site.requests.length = 0;
        assert.deepEqual(await look(), real, name);
        assert.deepEqual(
          site.requests.filter((path) => path === `/api/${name}`),
          [],
        );
      }
    });
  });
}
