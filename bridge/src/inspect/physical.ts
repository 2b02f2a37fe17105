// A logical property is another name for a physical one, and the two compete in the cascade.

export interface Flow {
  writingMode: string;
  direction: string;
}

/** The start and the end of each axis. */
function sidesOf({ writingMode, direction }: Flow): Record<string, string[]> {
  const isVertical = !writingMode.startsWith('horizontal');
  const inline = isVertical ? ['top', 'bottom'] : ['left', 'right'];
  return {
    block: !isVertical ? ['top', 'bottom'] : writingMode.endsWith('lr') ? ['left', 'right'] : ['right', 'left'],
    inline: (direction === 'rtl') === (writingMode === 'sideways-lr') ? inline : inline.reverse(),
  };
}

/** `margin-left` for `margin-inline-start`, where text runs from the left. */
export function physicalName(longhand: string, flow: Flow): string {
  if (longhand.startsWith('--')) return longhand;
  const sides = sidesOf(flow);
  const sideOf = (axis: string, end: string): string => sides[axis]?.[Number(end === 'end')] ?? '';
  const isAcross = (axis: string): boolean => /left|right/.test(sideOf(axis, 'start'));
  return longhand
    .replace(/(?:inset-)?(block|inline)-(start|end)/, (_, axis: string, end: string) => sideOf(axis, end))
    .replace(/(block|inline)-size$/, (_, axis: string) => (isAcross(axis) ? 'width' : 'height'))
    .replace(/(?<=^over[a-z-]+-)(block|inline)$/, (axis) => (isAcross(axis) ? 'x' : 'y'))
    .replace(/(start|end)-(start|end)/, (_, block: string, inline: string) => {
      const corner = [sideOf('block', block), sideOf('inline', inline)];
      return (isAcross('block') ? corner.reverse() : corner).join('-');
    });
}
