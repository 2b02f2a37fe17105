import { type Fields, isRecord } from '../base/util.js';

/** An action's parameters as a JSON Schema, whether given as one or in WU's short form. */
export function toSchema(parameters: unknown): Fields {
  const given = isRecord(parameters) ? parameters : {};
  const lacksOnlyType = !('type' in given) && isRecord(given.properties) && typeof given.properties.type !== 'string';
  if (given.type === 'object' || lacksOnlyType) return { type: 'object', ...given, properties: given.properties ?? {} };
  const required: string[] = [];
  const properties = Object.entries(given).map(([key, short]) => {
    const { required: isRequired, ...property } = isRecord(short) ? short : ({ type: short } as Fields);
    if (isRequired === true) required.push(key);
    return [key, { type: 'string', ...property, ...(Array.isArray(isRequired) && { required: isRequired }) }];
  });
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

const typeOf = (value: unknown): string => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

function hasType(value: unknown, type: unknown): boolean {
  return type === 'any' || (type === 'integer' ? Number.isInteger(value) : type === typeOf(value));
}

function allowsNull(rule: unknown): boolean {
  if (!isRecord(rule)) return false;
  return [rule.type].flat().includes('null') || [rule.anyOf, rule.oneOf].flat().some(allowsNull);
}

/** Checks required fields, first-level types and `enum`. Returns why the arguments are refused, if they are. */
export function findFault(schema: object, params: unknown): string | undefined {
  if (!isRecord(params)) return `Invalid params: must be an object, got ${typeOf(params)}`;
  const { properties, required } = schema as Fields;
  const rules = isRecord(properties) ? properties : {};
  const valueOf = (key: string): unknown => (Object.hasOwn(params, key) ? params[key] : undefined);
  const faults: string[] = [];

  for (const key of Array.isArray(required) ? required.map(String) : []) {
    const value = valueOf(key);
    if (value === undefined || (value === null && !allowsNull(rules[key]))) faults.push(`'${key}' is required`);
  }
  for (const [key, rule] of Object.entries(rules)) {
    const value = valueOf(key);
    if (value === undefined || value === null || !isRecord(rule)) continue;
    const types = [rule.type ?? 'any'].flat() as string[];
    if (!types.some((type) => hasType(value, type))) {
      faults.push(`'${key}' must be ${types.join(' or ')}, got ${typeOf(value)}`);
    } else if (Array.isArray(rule.enum) && !rule.enum.some((item) => JSON.stringify(item) === JSON.stringify(value))) {
      faults.push(`'${key}' must be one of ${JSON.stringify(rule.enum)}`);
    }
  }
  return faults.length ? `Invalid params: ${faults.join(', ')}` : undefined;
}
