// Run by `wu-mcp-server init` as `node edit-config.js KIND FILE-NAME`, with the config on stdin. It writes no file.

import { buffer } from 'node:stream/consumers';
import { editConfig } from './edit.js';

const [kind = '', fileName = ''] = process.argv.slice(2);
console.log(JSON.stringify(editConfig(kind, fileName, (await buffer(process.stdin)).toString())));
