// The source maps of the code that this process runs. A bundled config, for one, is no longer on disk.

import { AnyMap, type TraceMap } from '@jridgewell/trace-mapping';

const INLINE = /^data:application\/json;.*?base64,/;

/** For each of these scripts that has a map inside it, the newest one's. Node's own debugger has them all. */
export async function runningMaps(urls: Set<string>): Promise<Map<string, TraceMap>> {
  const newest = new Map<string, { id: number; map: string }>();
  const session = new (await import('node:inspector')).Session();
  session.connect();
  try {
    session.on('Debugger.scriptParsed', ({ params: { url, scriptId, sourceMapURL = '' } }) => {
      const id = Number(scriptId);
      if (urls.has(url) && INLINE.test(sourceMapURL) && id > (newest.get(url)?.id ?? -1))
        newest.set(url, { id, map: sourceMapURL });
    });
    // It tells of every script at once, so none of the app's code runs while it is on.
    session.post('Debugger.enable');
    session.post('Debugger.disable');
  } finally {
    session.disconnect();
  }
  const read = (map: string): string => Buffer.from(map.replace(INLINE, ''), 'base64').toString();
  return new Map([...newest].map(([url, { map }]) => [url, new AnyMap(read(map), url)]));
}
