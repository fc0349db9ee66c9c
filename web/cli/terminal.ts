import type { Progress } from '../api/types/calls.js';

const BAR_WIDTH = 20;

/** Escapes what could drive a terminal or reorder its text. Applied to JSON, it leaves valid JSON. */
function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

let showsProgress = false;

function clearProgress(): void {
  if (showsProgress) process.stderr.write('\r\x1b[K');
  showsProgress = false;
}

export function printLine(stream: 'stdout' | 'stderr', text: string): void {
  clearProgress();
  process[stream].write(`${printable(text)}\n`);
}

/** Draws one line that the next overwrites, and only on a terminal. */
export function showProgress(label: string, { stage, fraction }: Progress): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
  const bar = '#'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
  const line = `[${bar}] ${stage.padEnd(8)} ${printable(label)}`;
  process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
  showsProgress = true;
}
