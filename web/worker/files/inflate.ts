import { Inflate } from 'fflate';

// Deflate grows at most about a thousandfold, so no piece unpacks to more than 64 MB.
const PIECE_BYTES = 2 ** 16;
// After so many pieces without output the stream has ended, and fflate would only copy the rest again and again.
const MAX_IDLE_PIECES = 16;

/**
 * Inflates a raw deflate stream, and stops soon after `target` is full. Returns the bytes that came out, which
 * are more than `target` holds if the stream is longer. Throws for a damaged stream.
 */
export function inflateInto(target: Uint8Array, stream: Uint8Array): number {
  let [filled, idle] = [0, 0];
  const inflater = new Inflate((piece) => {
    if (filled < target.length) target.set(piece.subarray(0, target.length - filled), filled);
    filled += piece.length;
    idle = piece.length > 0 ? 0 : idle + 1;
  });
  for (let at = 0; at < stream.length && filled <= target.length && idle < MAX_IDLE_PIECES; at += PIECE_BYTES)
    inflater.push(stream.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= stream.length);
  return filled;
}
