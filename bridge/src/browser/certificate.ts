import { createHash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { isIP } from 'node:net';
import { connect } from 'node:tls';

const PATIENCE = 3000;

/** The hash of the dev server's public key. The browser then takes that one certificate, and checks all others. */
export async function keyHashOf({ protocol, hostname, port }: URL): Promise<string | undefined> {
  if (protocol !== 'https:') return undefined;
  const name = hostname.replace(/^\[|\]$/g, '');
  const socket = connect({
    // A browser resolves these names itself.
    host: name.endsWith('.localhost') ? 'localhost' : name,
    servername: isIP(name) ? undefined : name,
    port: Number(port || 443),
    rejectUnauthorized: false,
  });
  try {
    await once(socket, 'secureConnect', { signal: AbortSignal.timeout(PATIENCE) });
    const key = new X509Certificate(socket.getPeerCertificate().raw).publicKey.export({ type: 'spki', format: 'der' });
    return createHash('sha256').update(key).digest('base64');
  } catch {
    // Loading the page will tell what is wrong.
    return undefined;
  } finally {
    socket.destroy();
  }
}
