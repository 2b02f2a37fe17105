export const FRUITS = ['Apple', 'Banana', 'Cherry', 'Damson', 'Elderberry'];

export const ORDERS = Array.from({ length: 12 }, (_, index) => ({
  id: 1001 + index,
  fruit: FRUITS[(index * 3) % FRUITS.length],
  crates: ((index * 7) % 11) + 1,
}));

export const TREE = [
  { id: 'fruit', title: 'Fruit', children: FRUITS.slice(0, 2).map((title) => ({ id: title, title })) },
  { id: 'roots', title: 'Roots', children: ['Beet', 'Carrot'].map((title) => ({ id: title, title })) },
];
