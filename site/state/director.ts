import type { Bench } from './bench.ts';
import { clipFrame } from './poses.ts';

/** Keeps `frame`, which the view draws, on the bind pose, the clip or the user's pose. */
export function directFrames(bench: Bench): void {
  const { editor } = bench;
  const showsPose = () => editor.state.source === 'pose' && editor.state.mode !== 'joints';
  const complete = bench.newest<void>(async (character) => {
    const frame = await character.completePose(editor.state.pose);
    if (showsPose()) editor.set({ frame });
  });

  editor.watch(['rig', 'pose', 'mode', 'source', 'clip', 'time'], (state) => {
    const { rig, pose, mode } = state;
    if (mode === 'joints') editor.set({ frame: { rotations: {}, shapes: pose.shapes } });
    else if (!showsPose()) editor.set({ frame: clipFrame(state) ?? state.frame });
    else if (rig.twists.length + rig.correctives.length > 0) complete();
    else editor.set({ frame: pose });
  });
}
