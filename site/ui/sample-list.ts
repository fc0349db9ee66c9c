import { SAMPLES } from '../samples/catalogue.ts';
import { type Dom, find, fromTemplate } from '../shell/dom.ts';
import type { FilesHandler } from './file-input.ts';

export function listSamples({ byId }: Dom, onFiles: FilesHandler): void {
  for (const sample of SAMPLES) {
    const button = byId('samples').appendChild(fromTemplate('sample'));
    find<HTMLImageElement>(button, 'img').src = new URL(
      `../samples/thumbnails/${sample}.webp`,
      import.meta.url,
    ).href;
    find(button, 'span').textContent = sample;
    button.addEventListener('click', () => {
      const name = `${sample}.glb`;
      const made = import('../samples/make.ts').then(({ makeSample }) => makeSample(sample));
      onFiles(
        name,
        made.then((data) => [{ name, data }]),
      );
    });
  }
}
