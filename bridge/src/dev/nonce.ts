import type { ServerResponse } from 'node:http';

/** Of these, the first that a policy has is the one that governs a script tag. */
const FOR_SCRIPTS = ['script-src-elem', 'script-src', 'default-src'];

function nonceIn(policy: string): string | undefined {
  const directives = policy.split(';').map((directive) => directive.trim());
  const named = (name: string) => directives.find((directive) => directive.split(/\s/)[0]?.toLowerCase() === name);
  return /'nonce-([\w+/=-]+)'/i.exec(FOR_SCRIPTS.map(named).find(Boolean) ?? '')?.[1];
}

/** The nonce that the answer's Content-Security-Policy wants on a script, if any. */
export function scriptNonceOf(response: ServerResponse): string | undefined {
  const headers = ['content-security-policy', 'content-security-policy-report-only'];
  const policies = headers.flatMap((name) => String(response.getHeader(name) ?? '').split(','));
  return policies.map(nonceIn).find(Boolean);
}
