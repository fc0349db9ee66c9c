/** Decodes MP4 and WebM with the browser's own codecs. */
import type { NamedFile } from 'marrow-rig';
import { BlobSource, CanvasSink, Input, type InputVideoTrack, MATROSKA, MP4, QTFF, WEBM } from 'mediabunny';
import type { DecodedVideo } from '../store/footage.ts';

/** The library's limits. */
const MAX_FRAMES = 3000;
const MAX_BYTES = 2 ** 30;
/** The fit gains nothing from more pixels, or from more frames a second. */
const LONGEST_SIDE = 640;
const MAX_FPS = 31;
/** Of the decoded frames. A longer video is decoded smaller. */
const MAX_DECODED_BYTES = 300 * 2 ** 20;

export interface DecodeOptions {
  signal: AbortSignal;
  onProgress(fraction: number): void;
  /** How many videos will be in memory together. */
  among?: number;
}

class VideoError extends Error {}

export async function decodeVideo({ name, data }: NamedFile, options: DecodeOptions): Promise<DecodedVideo> {
  const blob = new Blob([data as BlobPart]);
  const input = new Input({ source: new BlobSource(blob), formats: [MP4, QTFF, WEBM, MATROSKA] });
  try {
    if (blob.size > MAX_BYTES)
      throw new VideoError('It is larger than 1 GiB. Trim it to the part that you need.');
    if (!('VideoDecoder' in globalThis))
      throw new VideoError(
        'This browser cannot decode video here. Use a current one, over HTTPS or localhost.',
      );
    const track = await input.getPrimaryVideoTrack();
    if (!track) throw new VideoError('It holds no video. Give an MP4 or WebM of the character moving.');
    if (!(await track.canDecode()))
      throw new VideoError(
        'This browser has no decoder for it. Convert it to H.264 in MP4, or to VP9 in WebM.',
      );
    return { name, ...(await decodeTrack(track, options)) };
  } catch (error) {
    options.signal.throwIfAborted();
    const reason =
      error instanceof VideoError
        ? error.message
        : 'It is damaged, or is not an MP4 or WebM video. Download it again.';
    throw new Error(`${name}: ${reason}`, { cause: error });
  } finally {
    input.dispose();
  }
}

/** Evenly spaced frames, even where the file's are not. */
async function decodeTrack(track: InputVideoTrack, { signal, onProgress, among = 1 }: DecodeOptions) {
  const { packetCount, averagePacketRate: rate } = await track.computePacketStats();
  const stride = Math.ceil(rate / MAX_FPS);
  const [fps, count] = [rate / stride, Math.ceil(packetCount / stride)];
  if (!(count >= 2))
    throw new VideoError('It has fewer than two frames. Give a video of the character moving.');
  if (count > MAX_FRAMES)
    throw new VideoError('It has more than 3,000 frames. Trim it to the part that you need.');

  const [fullWidth, fullHeight] = [await track.getDisplayWidth(), await track.getDisplayHeight()];
  const affordable = Math.sqrt(MAX_DECODED_BYTES / among / (4 * fullWidth * fullHeight * count));
  const scale = Math.min(1, LONGEST_SIDE / Math.max(fullWidth, fullHeight), affordable);
  const [width, height] = [Math.round(scale * fullWidth), Math.round(scale * fullHeight)];
  const start = await track.getFirstTimestamp();
  // The middle of each frame, so that rounded timestamps cannot pick the one before.
  const times = Array.from({ length: count }, (_, frame) => start + frame / fps + 0.5 / rate);

  const frames: ImageData[] = [];
  const sink = new CanvasSink(track, { width, height, fit: 'fill', poolSize: 1 });
  for await (const decoded of sink.canvasesAtTimestamps(times)) {
    signal.throwIfAborted();
    const context = decoded?.canvas.getContext('2d') as CanvasRenderingContext2D | undefined;
    if (!context) throw new Error(`Frame ${frames.length} is missing.`);
    frames.push(context.getImageData(0, 0, width, height));
    onProgress(frames.length / count);
  }
  return { fps, frames };
}
