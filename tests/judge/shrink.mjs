const MOST_REPLAYS = 25;

/** Cuts steps out of a walk for as long as `showsIt` holds. The last step stays, since it is the one judged. */
export async function shrink(steps, showsIt) {
  const last = steps.at(-1);
  if (await showsIt([last])) return { steps: [last], isShrunk: true, isRepeatable: true };
  if (steps.length === 1 || !(await showsIt(steps))) return { isRepeatable: false };
  let [before, replays] = [steps.slice(0, -1), 0];
  for (let size = Math.ceil(before.length / 2); ; size = Math.ceil(size / 2)) {
    for (let at = 0; at < before.length && size < before.length;) {
      if (replays++ === MOST_REPLAYS) return { steps: [...before, last], isRepeatable: true };
      const fewer = before.toSpliced(at, size);
      if (await showsIt([...fewer, last])) before = fewer;
      else at += size;
    }
    if (size === 1) return { steps: [...before, last], isShrunk: true, isRepeatable: true };
  }
}
