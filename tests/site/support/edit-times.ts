/** Times the page's edits on a dense, textured figure. */
import type { App } from './app.ts';
import { figure, figureGlb } from './figure.ts';

/** It gives 50,000 triangles. */
const CELL = 0.0107;

async function denseFigure({ page }: App): Promise<Uint8Array> {
  const jpeg = await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(4096, 4096);
    const image = new ImageData(4096, 4096);
    for (let at = 0; at < image.data.length; at++) image.data[at] = at % 4 === 3 ? 255 : (at * at) >> 14;
    canvas.getContext('2d')?.putImageData(image, 0, 0);
    return (await canvas.convertToBlob({ type: 'image/jpeg' })).bytes();
  });
  const document = figure(CELL);
  const texture = document.createTexture().setImage(jpeg).setMimeType('image/jpeg');
  document.getRoot().listMaterials()[0]?.setBaseColorTexture(texture);
  return figureGlb(document);
}

/** Milliseconds from the end of a press until the step of undo is there. */
function untilCommitted(app: App): Promise<number> {
  return app.button('Undo').evaluate(
    (undo) =>
      new Promise<number>((done) => {
        let released = 0;
        const note = ({ timeStamp }: Event) => {
          released = timeStamp;
        };
        addEventListener('pointerup', note, { capture: true, once: true });
        new MutationObserver(() => done(performance.now() - released)).observe(undo, {
          attributeFilter: ['title'],
        });
      }),
  );
}

export async function timeEdits(app: App) {
  const { page } = app;
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const scriptMs = async () =>
    1000 *
    Number(
      (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')
        ?.value,
    );
  const settle = () => page.waitForTimeout(1000);
  const rows: { what: string; medianMs: number; worstMs: number }[] = [];
  async function measure(what: string, count: number, once: (index: number) => Promise<number>) {
    const times: number[] = [];
    for (let index = 0; index < count; index++) times.push(Math.round(await once(index)));
    times.sort((one, other) => one - other);
    rows.push({ what, medianMs: Number(times[count >> 1]), worstMs: Number(times.at(-1)) });
  }
  async function scriptOf(act: () => Promise<void>): Promise<number> {
    const before = await scriptMs();
    await act();
    await settle();
    return (await scriptMs()) - before;
  }

  await app.choose({ 'dense.glb': await denseFigure(app) });
  await app.expectRigged('dense.glb');
  await app.radio('Joints').check();
  await app.radio('LeftLeg').check();
  const knee = page.getByRole('button', { name: 'Move LeftLeg' });
  await measure('From dropping a joint to its new weights', 7, async (index) => {
    const { x, y } = await app.centreOf(knee);
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x, y + (index % 2 ? 8 : -8));
    await settle();
    const committed = untilCommitted(app);
    await settle();
    await page.mouse.up();
    const time = await committed;
    await settle();
    return time;
  });

  const { x, y } = await app.centreOf(knee);
  await app.segment('Tool', 'weights').check();
  await page.mouse.move(x, y - 60);
  await page.mouse.down();
  await page.mouse.move(x, y - 54);
  await settle();
  await measure('The main thread in a brush update', 11, (index) =>
    scriptOf(() => page.mouse.move(x, y - 46 + 8 * index)),
  );
  await page.mouse.up();
  await app.expectDone('Paint');
  for (let stroke = 0; stroke < 500; stroke++) await page.mouse.click(x, y - 50 + (stroke % 90));
  // The clicks come faster than they are applied.
  for (let busy = Infinity; busy > 3; ) busy = await scriptOf(settle);
  await page.mouse.move(x, y - 60);
  await page.mouse.down();
  await page.mouse.move(x, y - 54);
  await settle();
  await measure('The same, after 500 strokes', 11, (index) =>
    scriptOf(() => page.mouse.move(x, y - 46 + 8 * index)),
  );
  return rows;
}
