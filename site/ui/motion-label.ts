import type { Motion } from '../store/work.ts';

export function labelOf(motion: Motion): string {
  const { name } = motion;
  if (motion.kind !== 'built-in' || name !== motion.move) return name;
  return name === 'range' ? 'Range test' : name.charAt(0).toUpperCase() + name.slice(1).replace('-', ' ');
}
