/** A piece of JSON Schema, draft 7. */
export interface Schema {
  description?: string;
  default?: string | number;
  type?: string | string[];
  enum?: readonly string[];
  pattern?: string;
  maxLength?: number;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: false | Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  [keyword: string]: unknown;
}

export const text = (maxLength: number): Schema => ({ type: "string", maxLength });
export const matching = (pattern: RegExp): Schema => ({ type: "string", pattern: pattern.source });
export const choice = (choices: readonly string[]): Schema => ({ enum: choices });
export const whole = (minimum: number, maximum: number): Schema => ({ type: "integer", minimum, maximum });

export function about(description: string, schema: Schema, usual?: string | number): Schema {
  return { description, default: usual, ...schema };
}

export function object(properties: Record<string, Schema>, required?: string[]): Schema {
  return { type: "object", properties, required, additionalProperties: false };
}

/** A list of one may be written as its item. */
export function list(item: Schema, maxItems: number, minItems?: number): Schema {
  return { anyOf: [{ type: "array", items: item, minItems, maxItems }, item] };
}

/** For an object that has exactly one of these keys. */
export function exactlyOne(...keys: string[]): Schema {
  return { oneOf: keys.map((key) => ({ required: [key] })) };
}
