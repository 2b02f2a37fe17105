/** A page with a clock, two spinners, polling and an event stream, and a button that does nothing. */
export const RESTLESS = `<style>@keyframes turn { to { rotate: 1turn } }</style>
  <button>Nothing</button><button onclick="this.after('Done')">Something</button>
  <p>Time <span id="clock">0</span></p><div role="progressbar" style="width: 1em; margin: 1em; animation: turn 1s infinite">|</div><div id="dial" style="width: 1em; margin: 1em">/</div>
  <p id="poll">Load 0</p><ul id="feed"></ul>
  <script>
    setInterval(() => (clock.textContent = Date.now()), 20);
    (function turn(time) { dial.style.rotate = time + 'deg'; requestAnimationFrame(turn); })(0);
    (async function ask() {
      poll.textContent = await (await fetch('/poll?at=' + Date.now())).text();
      setTimeout(ask, 20);
    })();
    new EventSource('/events').onmessage = ({ data }) => {
      feed.prepend(Object.assign(document.createElement('li'), { textContent: data }));
      feed.children[5]?.remove();
    };
  </script>`;

const word = () => Math.random().toString(36).slice(2);

export const RESTLESS_ROUTES = {
  '/poll': (_request, response) => setTimeout(() => response.end(`Load ${Math.random()}`), 10),
  '/events': (_request, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const timer = setInterval(() => response.write(`data: news ${word()}\n\n`), 25);
    response.on('close', () => clearInterval(timer));
  },
};
