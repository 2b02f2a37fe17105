import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { showing } from './mount.js';

const showFrame = showing({
  terminal: '<div class="row"><button id="count">Count</button><span>Count: 0</span></div><div id="terminal"></div>',
});

/** A shell that knows `ls`. */
export function show(name, container) {
  showFrame(name, container);
  const terminal = new Terminal({ rows: 12, cols: 60 });
  terminal.open(container.querySelector('#terminal'));
  terminal.write('$ ');
  let line = '';
  terminal.onData((keys) => {
    if (keys === '\r') {
      terminal.write(`\r\n${line === 'ls' ? 'apples.txt pears.txt' : `${line}: not found`}\r\n$ `);
      line = '';
    } else if (/^[ -~]+$/.test(keys)) {
      line += keys;
      terminal.write(keys);
    }
  });
}
