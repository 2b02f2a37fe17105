// Enough of a page's encoding to find its markup and add to it. The page's own bytes are never rewritten.

import sniffEncoding from 'html-encoding-sniffer';

export interface Codec {
  read(bytes: Buffer): string;
  write(text: string): Buffer;
}

/** Every other encoding of the web has markup as ASCII. */
const BYTE_BY_BYTE: Codec = { read: (bytes) => bytes.toString('latin1'), write: (text) => Buffer.from(text, 'latin1') };

const WIDE: Record<string, Codec> = {
  'UTF-16LE': { read: (bytes) => bytes.toString('utf16le'), write: (text) => Buffer.from(text, 'utf16le') },
  'UTF-16BE': {
    read: (bytes) => new TextDecoder('utf-16be', { ignoreBOM: true }).decode(bytes, { stream: true }),
    write: (text) => Buffer.from(text, 'utf16le').swap16(),
  },
};

/** The encoding is not known from fewer bytes. */
export const LONGEST_BYTE_ORDER_MARK = 3;

export function codecOf(start: Buffer, contentType: string): Codec {
  const transportLayerEncodingLabel = /;\s*charset="?([^";]+)/i.exec(contentType)?.[1];
  return WIDE[sniffEncoding(start, { transportLayerEncodingLabel })] ?? BYTE_BY_BYTE;
}
