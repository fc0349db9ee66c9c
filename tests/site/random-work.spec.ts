/** Whatever the user does, in whatever order, the download is what is on show and no work is lost. */
import type { Root } from '@gltf-transform/core';
import fc from 'fast-check';
import { LIMBS, person } from '../web/support/person.ts';
import { sceneOf } from '../web/support/scene.ts';
import { expect, test } from './support/fixtures.ts';
import { jointsOf, readRigged } from './support/glb.ts';
import { playedSurface, type Surface } from './support/surface.ts';

const SEED = Number(process.env.SEED ?? 22);
const STEPS = [
  'key',
  'stroke',
  'joint',
  'height',
  'rest',
  'names',
  'fingers',
  'undo',
  'reload',
  'resume',
] as const;
/** In Mixamo's style and in Unreal's. */
const [HIP, KNEE, ANKLE] = [/^(LeftUpLeg|thigh_l)$/, /^(LeftLeg|calf_l)$/, /^(LeftFoot|foot_l)$/];

/** What no option may change. */
interface Made {
  keys: number;
  strokes: number;
  /** The thigh's length over the shin's. */
  thigh: number;
  /** In the first key: how far the first vertex is from some others, as shares of the furthest. */
  posed: number[];
}

const gap = (one: number[], other: number[]) =>
  Math.hypot(...one.map((value, axis) => value - Number(other[axis])));

function madeIn(root: Root, surface: Surface): Made {
  const joints = Object.entries(jointsOf(root));
  const [hip = [], knee = [], ankle = []] = [HIP, KNEE, ANKLE].map(
    (name) => joints.find(([own]) => name.test(own))?.[1],
  );
  const record = Object(root.listSkins()[0]?.getExtras().marrow);
  const gaps = Array.from({ length: 20 }, (_, index) => gap(surface.slice(0, 3), surface.slice(300 * index)));
  return {
    keys: JSON.parse(record.notes).keyed[0].keys.length,
    strokes: record.touches.length,
    thigh: gap(hip, knee) / gap(knee, ankle),
    posed: gaps.map((each) => each / Math.max(...gaps)),
  };
}

test('random edits, options, undos, reloads and resumes lose nothing', async ({ app, page }) => {
  const knee = page.getByRole('radio', { name: KNEE });
  let name = 'one.glb';
  let glb: Uint8Array = new Uint8Array();

  async function addKey(degrees: number): Promise<void> {
    await app.radio('Pose').check();
    await knee.check();
    await page.getByRole('spinbutton', { name: 'Rotate X' }).fill(String(degrees));
    await page.keyboard.press('Enter');
    await app.expectDone('Turn');
    await app.button('Add key').click();
    await app.expectDone('Add key');
  }

  async function choose(change: () => Promise<unknown>): Promise<void> {
    await app.button('Options').click();
    await change();
    await page.keyboard.press('Escape');
  }

  async function toggle(label: string, one: string, other: string): Promise<void> {
    const list = page.getByLabel(label);
    await list.selectOption((await list.inputValue()) === one ? other : one);
  }

  /** Checks the view against the download, at the first key. */
  async function look(): Promise<Made> {
    await app.expectSettled();
    await app.radio('Animate').check();
    await app.radio('My clip').check();
    ({ glb } = await app.download());
    const surface = await playedSurface(glb, 'My clip', 0);
    await page.getByLabel('Time', { exact: true }).fill('0');
    await app.expectDrawn(surface);
    return madeIn(await readRigged(glb), surface);
  }

  await app.choose({ [name]: await sceneOf({ Body: person(LIMBS.bent) }) });
  await app.expectRigged(name);
  for (const degrees of [-60, -10]) await addKey(degrees);
  let history = [await look()];

  const [order = []] = fc.sample(fc.shuffledSubarray([...STEPS, ...STEPS], { minLength: 16 }), {
    seed: SEED,
    numRuns: 1,
  });
  for (const [count, step] of order.entries()) {
    const before = history.at(-1) as Made;
    let expected = before;
    const actions = {
      async key() {
        await app.button('Edit keys').click();
        await page.getByLabel('Time', { exact: true }).fill(String(before.keys / 2));
        await addKey(-20 - count);
        history.push(before);
        expected = { ...before, keys: before.keys + 1 };
      },
      async stroke() {
        await app.segment('Tool', 'weights').check();
        await knee.check();
        await page.locator('#brush').press('Enter');
        await app.expectDone('Paint');
        expected = { ...before, strokes: before.strokes + 2 };
      },
      async joint() {
        await app.radio('Joints').check();
        await knee.check();
        const field = page.getByLabel('Position Y');
        await field.fill(String(0.97 * Number(await field.inputValue())));
        await page.keyboard.press('Enter');
      },
      height: () =>
        choose(async () => {
          await page.getByLabel('Height').fill(String(0.5 + count / 4));
          await page.keyboard.press('Enter');
        }),
      rest: () => choose(() => toggle('Rest pose', 't', 'a')),
      names: () => choose(() => toggle('Bone names', 'unreal', 'mixamo')),
      fingers: () => choose(() => toggle('Fingers', '2', '0')),
      async undo() {
        if (history.length < 2) return;
        await app.button('Undo').click();
        history.pop();
        expected = history.pop() as Made;
      },
      async reload() {
        await page.waitForFunction(
          () =>
            !document
              .querySelector('marrow-rigger')
              ?.shadowRoot?.querySelector('#unsaved')
              ?.textContent?.includes('…'),
        );
        await page.reload();
        await app.recent(name).click();
        await app.expectRigged(name);
        history = [];
      },
      async resume() {
        name = `resumed-${count}.glb`;
        await app.choose({ [name]: glb });
        await app.expectRigged(name);
        history = [];
      },
    };
    await test.step(`${count}: ${step}`, async () => {
      await actions[step]();
      const made = await look();
      const isNear = (value: number) => expect.closeTo(value, 1);
      expect(made).toEqual({
        ...expected,
        thigh: step === 'joint' ? expect.not.closeTo(before.thigh, 2) : expect.closeTo(expected.thigh, 2),
        posed: expected.posed.map(isNear),
      });
      if (step !== 'undo' || expected !== before) history.push(made);
    });
  }
});
