// The tab without the bridge, which is given for real whatever our tools did in the other.

import { setTimeout as sleep } from 'node:timers/promises';
import { checkEffect } from './checks/effect.mjs';
import { playForReal } from './steps.mjs';

/** Between the steps of a walk that is played again, and for a hand that comes to rest before it clicks. */
const PACE = { step: 900, hand: 300 };

const digestOf = (page) => page.evaluate(() => window.witness.digest());

export class Twin {
  #court;
  #url;
  #page;
  #played = [];
  /** Once the two tabs differ, no later step can be compared. */
  isInStep = false;

  constructor(court, url) {
    [this.#court, this.#url] = [court, url];
  }

  async open() {
    await this.close();
    this.#page = await this.#court.openPlain(this.#url);
  }

  async differencesFrom(ours) {
    return checkEffect(await digestOf(ours), await digestOf(this.#page));
  }

  play(step, input) {
    this.#played.push([step, input]);
    return playForReal(this.#page, step, input);
  }

  /** What real input does may hang on its timing. So a difference counts only if a slower hand gets it too. */
  async judge(ours, patience) {
    let differences = await this.differencesFrom(ours);
    // The twin began later, and a message that goes by itself goes later there.
    if (differences.length) differences = await sleep(patience).then(() => this.differencesFrom(ours));
    if (!differences.length) return differences;
    const first = await digestOf(this.#page);
    await this.open();
    for (const [index, [step, input]] of this.#played.entries()) {
      await playForReal(this.#page, step, input, index === this.#played.length - 1 ? PACE.hand : 0);
      await sleep(PACE.step);
    }
    this.isInStep = !(await sleep(patience).then(() => this.differencesFrom(ours))).length;
    // A page that shows the time, or makes up ids, differs from itself too.
    return this.isInStep || checkEffect(first, await digestOf(this.#page)).length ? [] : differences;
  }

  close() {
    return this.#page?.context().close();
  }
}
