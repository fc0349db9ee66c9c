/** Times a rig on each backend, and says what `auto` would choose on this machine. */
import { chooseBackend, createRigger, type Input, probeBackends } from 'marrow-rig';
import { makeSample } from '../samples/make.ts';

const WARM_RUNS = 3;

const byId = <Kind extends HTMLElement>(id: string) => document.getElementById(id) as Kind;
const seconds = (milliseconds = 0) => `${(milliseconds / 1000).toFixed(2)} s`;

async function timeRigs(model: Input, backend: 'wasm' | 'webgpu'): Promise<string[]> {
  const rigger = createRigger({ backend });
  try {
    const times: number[] = [];
    let ranOn = '';
    while (times.length <= WARM_RUNS) {
      const started = performance.now();
      ranOn = (await rigger.rig(model)).rig.report.backend;
      times.push(performance.now() - started);
    }
    const [first, ...warm] = times;
    return [backend, ranOn, seconds(first), seconds(warm.sort((one, other) => one - other)[WARM_RUNS >> 1])];
  } finally {
    rigger.dispose();
  }
}

async function run(): Promise<string> {
  const rows = byId<HTMLTableSectionElement>('rows');
  rows.replaceChildren();
  const model = byId<HTMLInputElement>('file').files?.[0] ?? (await makeSample('ranger'));
  for (const backend of new FormData(byId<HTMLFormElement>('form')).getAll('backend')) {
    const cells = await timeRigs(model, backend as 'wasm' | 'webgpu');
    const row = rows.insertRow();
    for (const text of cells) row.insertCell().textContent = text;
  }
  const forecast = await probeBackends(true);
  const expected = forecast
    ? `The probe expects a rig's networks to take ${seconds(forecast.webgpu)} on WebGPU and ${seconds(forecast.wasm)} on WASM.`
    : 'This browser cannot run the networks on WebGPU.';
  return `${expected} Auto takes ${await chooseBackend()}.`;
}

byId('form').addEventListener('submit', async (event) => {
  event.preventDefault();
  const [button, status] = [byId<HTMLButtonElement>('run'), byId('status')];
  [button.disabled, status.textContent] = [true, 'Rigging…'];
  status.textContent = await run().catch((error) => String(error?.message ?? error));
  button.disabled = false;
});
