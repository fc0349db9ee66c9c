import type { Rigged } from '../rigging.ts';
import { byId } from './dom.ts';

export function createDownload() {
  const button = byId<HTMLButtonElement>('download');
  const link = document.createElement('a');
  let linked: Rigged | undefined;
  button.addEventListener('click', () => link.click());

  return {
    /** Offers nothing during a run, so that a click never saves the model being replaced. */
    offer(rigged: Rigged | undefined): void {
      button.disabled = !rigged;
      if (!rigged || rigged === linked) return;
      linked = rigged;
      URL.revokeObjectURL(link.href);
      link.href = URL.createObjectURL(new Blob([rigged.glb], { type: 'model/gltf-binary' }));
      link.download = `${rigged.character.name.replace(/^.*\/|\.[^./]*$/g, '')}-rigged.glb`;
      byId('download-note').textContent = `${link.download} · bind pose`;
    },
  };
}
