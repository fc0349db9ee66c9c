/** Splats in a browser with a software WebGPU adapter: the player alone, and the page. */
import { createRigger, poseAt } from 'marrow-rig';
import { Vector3 } from 'three';
import { person } from '../web/support/person.ts';
import { plyOf, readPly, spzOf } from '../web/support/splat-files.ts';
import {
  BASE_HARMONIC,
  colourOf,
  covarianceOf,
  Scanner,
  type Splat,
  worstGap,
} from '../web/support/splats.ts';
import { expect, test } from './support/fixtures.ts';
import { movedShare, pixelsOf } from './support/screen.ts';
import { WITH_WEBGPU } from './support/webgpu.ts';

test.use(WITH_WEBGPU);

const TIME = 0.3;
const IMPORTS = { three: './three/build/three.module.js', 'three/addons/': './three/examples/jsm/' };

function dye(splats: Splat[], red: number, green: number, blue: number): Splat[] {
  const base = new Vector3(red, green, blue).subScalar(0.5).divideScalar(BASE_HARMONIC);
  return splats.map((splat) => ({ ...splat, harmonics: [base] }));
}

test('WGSL skins as the core does, the CPU takes over from a lost device, and the nearest splat is drawn', async ({
  page,
  context,
  site,
  requests: _watched,
}) => {
  const splats = new Scanner(4, 3).surface(person(), 1500);
  // On the hand, which turns: a ball that hides whatever is behind it.
  const ball = Object.assign(splats[0] as Splat, { opacity: 0.99999, centre: new Vector3(0.87, 1.42, 0.06) });
  ball.scale.setScalar(0.03);
  ball.harmonics[0]?.set(0, 0, 0);
  const rigger = createRigger();
  const character = await rigger.open(plyOf(splats));
  await character.rig({ method: 'geometric', influences: 8 });
  // The hand is held out, so that no leg comes between the ball and the eye.
  const clip = await character.motion('walk', { armSpacing: 30 });
  const glb = await character.export({ clips: [clip] });
  const expected = readPly(await character.export({ format: 'ply', pose: poseAt(clip, TIME) }));
  rigger.dispose();
  const posedBall = expected[0] as Splat;
  const outward = new Vector3(0, 0, 1).applyQuaternion(
    posedBall.rotation.clone().multiply(ball.rotation.clone().invert()),
  );

  await context.route(`${site}lib/**`, (route) => {
    const name = route.request().url().slice(`${site}lib/`.length);
    const body = `<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;
    if (!name) return route.fulfill({ contentType: 'text/html', body });
    return route.fulfill({ path: `${name.startsWith('three/') ? 'node_modules' : 'dist/lib'}/${name}` });
  });
  await page.goto(`${site}lib/`);
  const shown = await page.evaluate(
    async ([bytes, time, target, eye]) => {
      const devices: GPUDevice[] = [];
      const { requestDevice } = GPUAdapter.prototype;
      GPUAdapter.prototype.requestDevice = async function (...args) {
        devices.push(await requestDevice.apply(this, args));
        return devices[0] as GPUDevice;
      };
      const three = await import('three');
      const { SplatPlayer }: typeof import('marrow-rig/splats') = await import(`${location.href}splats.js`);
      const player = await SplatPlayer.load(bytes, { backend: 'webgpu' });
      const renderer = new three.WebGLRenderer({ preserveDrawingBuffer: true });
      renderer.setSize(129, 129);
      const camera = new three.PerspectiveCamera(30, 1, 0.01, 10);
      camera.position.set(...eye);
      camera.lookAt(...target);
      const showAt = async (seconds: number) => {
        player.play();
        player.update(seconds);
        renderer.render(player.object, camera);
        await player.settle();
        renderer.render(player.object, camera);
        const [context, pixel] = [renderer.getContext(), new Uint8Array(4)];
        context.readPixels(64, 64, 1, 1, context.RGBA, context.UNSIGNED_BYTE, pixel);
        const [own] = player.splats;
        return { backend: own?.backend, posed: Array.from(own?.posed ?? []), pixel: Array.from(pixel) };
      };
      await showAt(0);
      const onGpu = await showAt(time);
      await showAt(0);
      devices[0]?.destroy();
      return [onGpu, await showAt(time)];
    },
    [
      glb,
      TIME,
      posedBall.centre.toArray(),
      posedBall.centre.clone().addScaledVector(outward, 0.2).toArray(),
    ] as const,
  );

  expect(shown.map(({ backend }) => backend)).toEqual(['webgpu', 'cpu']);
  const colour = colourOf(posedBall, outward.clone().negate()).clampScalar(0, 1).multiplyScalar(255);
  for (const { posed, pixel } of shown) {
    const columns = (from: number, to: number) => posed.filter((_, at) => at % 12 >= from && at % 12 < to);
    expect(
      worstGap(
        columns(0, 3),
        expected.flatMap(({ centre }) => [...centre]),
      ),
    ).toBeLessThan(1e-5);
    expect(
      worstGap(
        columns(3, 9),
        expected.flatMap((splat) => covarianceOf(splat)),
      ),
    ).toBeLessThan(1e-7);
    expect(worstGap(pixel.slice(0, 3), [...colour])).toBeLessThan(4);
  }
});

test('the page rigs a scan, and its figure moves while its floor stays', async ({ app, requests }) => {
  const scanner = new Scanner(5);
  const scan = [...dye(scanner.surface(person(), 2000), 0, 1, 0), ...dye(scanner.floor(0.7, 500), 1, 0, 1)];
  const isFigure = (red: number, green: number, blue: number) => green > 200 && red + blue < 60;
  const isFloor = (red: number, green: number, blue: number) => green < 30 && red + blue > 300;
  const fetched = requests.length;
  await app.choose({ 'scan.spz': spzOf(scan, 4) });
  await app.expectRigged('scan.spz');
  expect(requests.slice(0, fetched).filter((url) => /splats|spz/.test(url))).toEqual([]);
  await app.button('Skeleton').click();
  const [figure, floor] = [await pixelsOf(app.canvas, isFigure), await pixelsOf(app.canvas, isFloor)];
  expect(Math.min(figure.length, floor.length)).toBeGreaterThan(500);

  await app.radio('Walk').check();
  await app.expectSettled();
  await app.page.getByRole('slider', { name: 'Time' }).fill('0.1');
  await expect
    .poll(async () => movedShare(figure, await pixelsOf(app.canvas, isFigure)))
    .toBeGreaterThan(0.1);
  expect(movedShare(floor, await pixelsOf(app.canvas, isFloor))).toBeLessThan(0.1);
});
