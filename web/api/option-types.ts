/** The kinds of value that an option may take. */
import { invalidArgument } from './errors.js';
import { notice } from './notices.js';

export interface OptionType<Value = unknown> {
  kind: 'choice' | 'list' | 'switch' | 'number' | 'other';
  accepts(value: unknown): value is Value;
  /** Completes "… must be". */
  expected: string;
  choices?: readonly (string | number)[];
  range?: readonly [min: number, max: number];
}

export interface OptionSpec extends OptionType {
  default?: unknown;
  /** For `marrow --help`. Without it the command has no flag for the option. */
  help?: string;
  /** What the help calls the flag's value. */
  argument?: string;
  /** Where it is not the option's name in kebab case. */
  flag?: string;
  /** Whether the flag may be given more than once. */
  repeats?: boolean;
  /** Of the page's control, and of each of its choices. */
  label?: string;
  labels?: Readonly<Record<string, string>>;
  /** The section of the page's Options menu that holds the control. */
  menu?: 'humanoid' | 'placement' | 'rigging';
}

function typeOf<Value>(
  kind: OptionType['kind'],
  expected: string,
  test: (value: never) => boolean,
): OptionType<Value> {
  return { kind, expected, accepts: (value): value is Value => test(value as never) };
}

export function oneOf<const Value extends string | number>(choices: readonly Value[]) {
  const type = typeOf<Value>('choice', `one of ${choices.join(', ')}`, (value) => choices.includes(value));
  return { ...type, choices: Object.freeze(choices) };
}

export function someOf<const Value extends string>(choices: readonly Value[]) {
  const test = (list: Value[]) =>
    Array.isArray(list) && Array.from(list).every((value) => choices.includes(value));
  return {
    ...typeOf<readonly Value[]>('list', `a list of any of ${choices.join(', ')}`, test),
    choices: Object.freeze(choices),
  };
}

export function between(min: number, max: number, expected = `a number from ${min} to ${max}`) {
  const test = (value: number) => typeof value === 'number' && value >= min && value <= max;
  return { ...typeOf<number>('number', expected, test), range: [min, max] as const };
}

export function wholeNumber(min: number, max?: number) {
  const range = max === undefined ? `of at least ${min}` : `from ${min} to ${max}`;
  const test = (value: number) => Number.isSafeInteger(value) && value >= min && value <= (max ?? value);
  return typeOf<number>('number', `a whole number ${range}`, test);
}

export const SWITCH = typeOf<boolean>('switch', 'true or false', (value) => typeof value === 'boolean');
export const NAME = typeOf<string>('other', 'a name', (value) => typeof value === 'string');
export const TEXT = typeOf<string>(
  'other',
  'some text',
  (value: string) => typeof value === 'string' && /\S/.test(value),
);
export const SIGNAL = typeOf<AbortSignal>(
  'other',
  'an AbortSignal',
  (signal?: AbortSignal) => !signal || typeof signal.addEventListener === 'function',
);

export const callback = <Argument>() =>
  typeOf<(argument: Argument) => void>(
    'other',
    'a function',
    (value) => !value || typeof value === 'function',
  );

/** Larger data, which the verb checks as it copies it. */
export const data = <Value>() => typeOf<Value>('other', '', () => true);

export const list = <Value>({ accepts }: OptionType<Value>, expected: string) =>
  typeOf<readonly Value[]>(
    'other',
    expected,
    (values: unknown) => Array.isArray(values) && Array.from(values).every(accepts),
  );

export const oneOrMore = <Value>({ accepts, expected }: OptionType<Value>) =>
  typeOf<Value | readonly Value[]>(
    'other',
    `${expected}, or a list of them`,
    (values) => [values].flat().length > 0 && [values].flat().every(accepts),
  );

function show(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  if (typeof value === 'string') return JSON.stringify(value);
  return Object(value) === value ? `this ${typeof value}` : String(value);
}

/** Refuses a value that is not of the option's type. */
export function checkValue(option: string, { accepts, expected }: OptionType, value: unknown): void {
  const strays = Array.isArray(value) && accepts([]) ? value.filter((item) => !accepts([item])) : value;
  if (accepts(value)) return;
  throw invalidArgument(notice('WRONG_OPTION', { option, expected, given: show(strays) }));
}
