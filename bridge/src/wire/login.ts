import { clip } from '../base/mask.js';
import type { Fields } from '../base/util.js';
import type { BridgeError } from '../types.js';
import { bridgeError } from './target.js';

export interface Login {
  /** Takes a frame from the relay. Returns true once the relay has proved itself, and throws if it never will. */
  handle(frame: Fields): boolean;
}

const hex = (bytes: Uint8Array): string => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

export const randomHex = (bytes: number): string => hex(crypto.getRandomValues(new Uint8Array(bytes)));

async function prove(token: string, fields: string[]): Promise<string> {
  const utf8 = new TextEncoder();
  const key = await crypto.subtle.importKey('raw', utf8.encode(token), { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ]);
  const message = ['wu-mcp/2', ...fields].join('\n');
  return hex(new Uint8Array(await crypto.subtle.sign('HMAC', key, utf8.encode(message))));
}

export function refusal(reason: unknown): BridgeError {
  const cause = typeof reason === 'string' && reason ? clip(reason, 300) : 'no reason given';
  return bridgeError(
    'WU_MCP_LOGIN_REFUSED',
    `The relay refused the login (${cause}). Page and relay need the same token`,
  );
}

const untrusted = (): BridgeError =>
  bridgeError(
    'WU_MCP_RELAY_UNTRUSTED',
    "The program on the relay's port did not prove that it knows the token. Check what is listening there",
  );

/** Sends the first frame of the dialer's half of the login. */
export function startLogin(
  token: string | undefined,
  role: 'page' | 'peer',
  introduction: Fields,
  send: (frame: Fields) => void,
): Login {
  const nonce = token && randomHex(32);
  let challenged = false;
  let expected: string | undefined;
  send({ type: 'auth_hello', version: 2, ...(nonce ? { nonce } : introduction) });

  return {
    handle(frame) {
      if (frame.type === 'auth_challenge') {
        if (!token || !nonce) throw refusal('it has a token, and the page has none');
        const challenge = frame.nonce;
        if (challenged || typeof challenge !== 'string' || !/^[0-9a-f]{64}$/.test(challenge)) throw untrusted();
        challenged = true;
        // Both proofs are made now, so that no command can arrive while the relay's is being checked.
        void Promise.all(['client', 'relay'].map((who) => prove(token, [who, role, nonce, challenge]))).then(
          ([ours, theirs]) => {
            expected = theirs;
            send({ type: 'auth_proof', proof: ours, ...introduction });
          },
        );
      }
      if (frame.type !== 'auth_result') return false;
      if (frame.success !== true) throw refusal(frame.reason);
      // A plain comparison will do: each expected proof is tried once.
      if (token && (!expected || frame.proof !== expected)) throw untrusted();
      return true;
    },
  };
}
