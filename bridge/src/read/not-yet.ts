/** A refusal that time may lift, so an act in the agent profile tries again. */
export class NotYet extends Error {
  override name = 'Refusal';
}
