// Our tools, as an agent has them. What any answer says of `meanwhile` is kept, since it is told only once.

import { parseSnapshot } from './snapshot.mjs';

export class Agent {
  #told = [];
  #seen = new Set();

  constructor(relay, page) {
    Object.assign(this, { relay, page });
  }

  /** The result, with `error` for one that failed. */
  async call(tool, args) {
    let [text, part] = ['', await this.relay.call(tool, args)];
    const { isError } = part;
    for (;;) {
      text += part.content[0].text;
      const cursor = part.content.find((block, index) => index && block.text?.startsWith('{"cursor":'));
      if (!cursor) break;
      part = await this.relay.call('wu_more', { cursor: JSON.parse(cursor.text).cursor });
    }
    const answer = text.startsWith('{') ? JSON.parse(text) : { error: text };
    if (answer.meanwhile) this.#told.push(answer.meanwhile);
    return isError ? { error: text, ...answer } : answer;
  }

  takeMeanwhile() {
    return this.#told.splice(0);
  }

  async snapshot() {
    const { snapshot, error } = await this.call('wu_snapshot', {});
    if (error) throw new Error(`wu_snapshot failed: ${error}`);
    return parseSnapshot(snapshot);
  }

  /** Gives each control its `place`, by having the page's witness shown the element of each new ref. */
  async locate({ controls }) {
    const refs = controls.map(({ ref }) => ref);
    for (const ref of await this.page.evaluate((all) => all.filter((one) => !window.witness.refs.has(one)), refs))
      await this.call('wu_evaluate', { selector: ref, script: `void witness.refs.set('${ref}', element)` });
    const places = await this.page.evaluate((all) => window.witness.placesOf(all), refs);
    controls.forEach((control, index) => {
      control.place = places[index];
      control.isNew = this.#seen.size > 0 && !this.#seen.has(control.ref);
    });
    this.#seen = new Set(refs);
  }
}
