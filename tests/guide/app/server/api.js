export const teas = () => ['Assam', 'Sencha'];

export function orders({ name }) {
  const [firstName] = /^\w+$/.exec(name);
  return { message: `Thanks, ${firstName}` };
}
