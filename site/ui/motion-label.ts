import type { Motion } from '../store/work.ts';

export function labelOf({ kind, name }: Motion): string {
  if (kind !== 'built-in') return name;
  return name === 'range' ? 'Range test' : name.charAt(0).toUpperCase() + name.slice(1);
}
