export function commonOf(one: DOMRect, other: DOMRect): DOMRect {
  const [left, top] = [Math.max(one.left, other.left), Math.max(one.top, other.top)];
  const [right, bottom] = [Math.min(one.right, other.right), Math.min(one.bottom, other.bottom)];
  return new DOMRect(left, top, Math.max(0, right - left), Math.max(0, bottom - top));
}

export const areaOf = ({ width, height }: DOMRect): number => width * height;
export const windowBox = (): DOMRect => new DOMRect(0, 0, innerWidth, innerHeight);
