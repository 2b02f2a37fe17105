// Empties the stores that have no keys to show: IndexedDB, the caches and the origin's own files.

import { quote } from '../base/mask.js';
import { pause } from '../watch/clock.js';

const PATIENCE = 2000;

/** What became of a store, in words. */
export interface Emptying {
  cleared?: string;
  left?: string;
}

const outcomeOf = <Result>(request: IDBRequest<Result>): Promise<Result> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error('The request failed'));
  });

/** A deletion waits for as long as the app has the database open, so its records go first. */
async function emptyDatabase(name: string): Promise<Emptying> {
  const label = `IndexedDB ${quote(name, 60)}`;
  async function empty(): Promise<Emptying> {
    const database = await outcomeOf(indexedDB.open(name));
    const stores = [...database.objectStoreNames];
    const transaction = stores.length ? database.transaction(stores, 'readwrite') : undefined;
    for (const store of stores) transaction?.objectStore(store).clear();
    database.close();
    if (transaction)
      await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
    const deletion = indexedDB.deleteDatabase(name);
    const blocked = new Promise<string>(
      (resolve) => (deletion.onblocked = () => resolve(' (emptied; it goes once every tab has closed it)')),
    );
    return { cleared: label + (await Promise.race([blocked, outcomeOf(deletion).then(() => '')])) };
  }
  return Promise.race([
    empty(),
    pause(PATIENCE).then(() => ({ left: `${label}, which is busy. Reload, and clear again` })),
  ]);
}

async function emptyDatabases(): Promise<Emptying[]> {
  return Promise.all((await indexedDB.databases()).map(({ name = '' }) => emptyDatabase(name)));
}

async function emptyCaches(): Promise<Emptying[]> {
  const names = await caches.keys();
  await Promise.all(names.map((name) => caches.delete(name)));
  return names.map((name) => ({ cleared: `the cache ${quote(name, 60)}` }));
}

async function emptyFiles(): Promise<Emptying[]> {
  const folder = await navigator.storage.getDirectory();
  let count = 0;
  for await (const name of folder.keys()) count += await folder.removeEntry(name, { recursive: true }).then(() => 1);
  return count ? [{ cleared: "the origin's private files" }] : [];
}

export async function emptyOtherStores(): Promise<Emptying[]> {
  // A page that is not secure has only the first.
  const stores = {
    IndexedDB: emptyDatabases,
    ...(isSecureContext && { 'the caches': emptyCaches, 'private files': emptyFiles }),
  };
  const each = Object.entries(stores).map(([name, empty]) =>
    empty().catch(() => [{ left: `${name}, which the browser refused` }]),
  );
  return (await Promise.all(each)).flat();
}
