// An MCP server on a transport of the official SDK.

import { PassThrough, Writable } from 'node:stream';
import { Client } from './client.js';
import type { WuMcpConfig } from './config.js';
import { hubOf, type Puente } from './puente.js';

type Id = string | number;

interface Message {
  id?: Id;
  method?: string;
  params?: { progressToken?: Id; requestId?: Id; _meta?: { progressToken?: Id } };
}

/** What we use of the SDK's `Transport`. */
export interface McpTransport {
  start(): Promise<void>;
  send(message: never, options?: { relatedRequestId?: Id }): Promise<void>;
  close(): Promise<void>;
  onmessage?(message: never, extra?: never): void;
  onclose?(): void;
  onerror?(error: Error): void;
}

export interface WuMcpServer {
  connect(transport: McpTransport): Promise<void>;
  /** Closes the transport. The Puente is closed apart from it. */
  close(): Promise<void>;
}

function clientOn(puente: Puente, transport: McpTransport): Client {
  /** Over HTTP, progress belongs on the stream of the request that asked for it. */
  const progressTokens = new Map<Id | undefined, Id>();
  const askerOf = ({ method, params }: Message): Id | undefined =>
    method && [...progressTokens].find(([, token]) => token === params?.progressToken)?.[0];

  async function send(lines: Buffer): Promise<void> {
    for (const line of String(lines).split('\n').filter(Boolean)) {
      const message = JSON.parse(line) as Message;
      if (!message.method) progressTokens.delete(message.id);
      // One client that has gone, of the many that an HTTP transport may have, must not end the rest.
      await transport
        .send(message as never, { relatedRequestId: askerOf(message) })
        .catch((error: Error) => transport.onerror?.(error));
    }
  }
  const input = new PassThrough();
  const output = new Writable({ write: (lines: Buffer, _encoding, done) => void send(lines).then(() => done(), done) });
  const client = new Client(hubOf(puente), input, output);

  const onclose = transport.onclose?.bind(transport);
  transport.onclose = () => (onclose?.(), client.cut());
  transport.onmessage = (message: Message) => {
    const { id, method, params } = message;
    const token = params?._meta?.progressToken;
    if (id !== undefined && token !== undefined) progressTokens.set(id, token);
    if (method === 'notifications/cancelled') progressTokens.delete(params?.requestId);
    input.write(`${JSON.stringify(message)}\n`);
  };
  return client;
}

/** The tools are those of the Puente's own configuration, so `_config` is taken only because WU's function takes it. */
// eslint-disable-next-line @typescript-eslint/no-unused-vars
export function createMcpServer(puente: Puente, _config?: WuMcpConfig): WuMcpServer {
  hubOf(puente);
  let link: { client: Client; closed: Promise<void> } | undefined;
  return {
    async connect(transport) {
      if (link) throw new Error('This server has a transport. Close it first, or make a server for each transport');
      if (typeof transport?.start !== 'function') throw new TypeError('Give a transport of the MCP SDK');
      const client = clientOn(puente, transport);
      const closed = client.closed.then(() => ((link = undefined), transport.close()));
      link = { client, closed };
      closed.catch((error: Error) => transport.onerror?.(error));
      await transport.start().catch((error: unknown) => {
        client.cut();
        throw error;
      });
    },
    async close() {
      link?.client.cut();
      await link?.closed;
    },
  };
}
