import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { marrow } from './support/command.js';
import { figureObj } from './support/figure.js';
import { HINGES, meanGap, objOf, poseSequence, REST, renderFrame } from './support/film.js';
import { play } from './support/player.js';
import { scratchFolder } from './support/scratch.js';

const POSES = poseSequence(4, [HINGES.neck]);

test('frames give a rig, which has a picture and follows an MP4 and a folder', async () => {
  const folder = scratchFolder(
    Object.fromEntries(
      POSES.flatMap((pose, frame) => [
        [`${8 + frame}.obj`, objOf(pose)],
        [`film/${8 + frame}.png`, encode(renderFrame(pose))],
      ]),
    ),
  );
  const [found] = marrow(
    folder,
    'discover 10.obj 11.obj 8.obj 9.obj --fps 3 --up y --front z -o rig.glb --json',
  ).reports();
  expect(found).toMatchObject({
    file: '8.obj',
    backend: 'geometric',
    clips: [{ name: 'frames', seconds: 1, keys: 4 }],
  });
  expect(marrow(folder, 'picture rig.glb -o rig.png --size 256').stdout).toMatch(/prompts:\n {2}- It /);
  expect(readFileSync(join(folder, 'rig.png')).readUInt32BE(16)).toBe(256);

  const ffmpeg = '-v error -framerate 6 -start_number 8 -i film/%d.png -pix_fmt yuv420p 100%.mp4';
  expect(spawnSync('ffmpeg', ffmpeg.split(' '), { cwd: folder }).status).toBe(0);
  for (const [video, name] of [
    ['100%.mp4', '100%'],
    ['film --fps 6', 'film'],
  ]) {
    const [report] = marrow(folder, `animate rig.glb --video ${video} -o out.glb --json`).reports();
    expect(report.clips).toEqual([{ name, seconds: 0.5, keys: 4 }]);
    const { vertices } = (await play(readFileSync(join(folder, 'out.glb')), name)).at(0.5);
    expect(meanGap(vertices(), POSES[3] ?? [])).toBeLessThan(0.3 * meanGap(REST, POSES[3] ?? []));
  }
});

test('a WebM that is cut short is refused', () => {
  const folder = scratchFolder({ 'a.obj': objOf(REST) });
  spawnSync('ffmpeg', '-f lavfi -i testsrc=size=64x64:duration=2 whole.webm'.split(' '), { cwd: folder });
  const whole = readFileSync(join(folder, 'whole.webm'));
  writeFileSync(join(folder, 'cut.webm'), whole.subarray(0, 0.7 * whole.length));
  expect(marrow(folder, 'animate a.obj --video cut.webm -o out.glb').stderr).toMatch(
    /cut\.webm: It is cut short/,
  );
});

test.each([
  ['discover a.obj other.obj -o out.glb', 1, /^marrow: other\.obj: It is not the first frame's mesh/],
  ['discover a.obj --video text.mp4 -o out.glb', 1, /^marrow: text\.mp4: ffmpeg cannot read it/],
  ['discover a.obj --video . -o out.glb', 1, /no PNG or JPEG frames/],
  ['animate a.obj --video gone.mp4 -o out.glb', 1, /^marrow: gone\.mp4: There is no such/],
  ['discover a.obj other.obj --video text.mp4 -o out.glb', 2, /not both/],
  ['animate a.obj --motion walk --depth . -o out.glb', 2, /--depth needs one --video/],
  ['animate a.obj --video . --fps 0 -o out.glb', 2, /--fps must be/],
  ['animate a.obj --video 1.png 2.png -o out.glb', 2, /the folder that holds the frames/],
  ['picture a.obj -o out.glb', 2, /must end in \.png/],
])('marrow %s says why not, and writes nothing', (line, status, message) => {
  const folder = scratchFolder({
    'a.obj': objOf(REST),
    'other.obj': figureObj(),
    'text.mp4': 'Not a video.',
  });
  expect(marrow(folder, line)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect(readdirSync(folder)).toHaveLength(3);
});
