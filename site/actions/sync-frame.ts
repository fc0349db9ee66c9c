import { isInBindPose } from '../store/editor.ts';
import { clipFrame } from '../store/poses.ts';
import type { RigController } from './rig-controller.ts';

/** Keeps `frame`, which the view draws, on the bind pose, the clip or the user's pose. */
export function syncFrame(controller: RigController): void {
  const { editor } = controller;
  const showsPose = () =>
    editor.state.source === 'pose' && editor.state.mode !== 'play' && !isInBindPose(editor.state);
  const complete = controller.latestOnly<void>(async (character) => {
    const frame = await character.completePose(editor.state.pose);
    if (showsPose()) editor.set({ frame });
  });

  editor.watch(['rig', 'pose', 'mode', 'source', 'clip', 'time'], (state) => {
    const { rig, pose, mode } = state;
    if (mode === 'play') return;
    if (isInBindPose(state)) editor.set({ frame: { rotations: {}, shapes: pose.shapes } });
    else if (!showsPose()) editor.set({ frame: clipFrame(state) ?? state.frame });
    else if (rig.twists.length + rig.correctives.length > 0) complete();
    else editor.set({ frame: pose });
  });
}
