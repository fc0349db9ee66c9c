import type { MotionName } from '../../../api/motions.js';
import { fly, glide, takeOff } from '../flight.js';
import { mirrorOf, type Recipe } from '../move.js';
import { attack } from './attack.js';
import { block } from './block.js';
import { cast } from './cast.js';
import { cheer } from './cheer.js';
import { crouch } from './crouch.js';
import { dance } from './dance.js';
import { death } from './death.js';
import { fall } from './fall.js';
import { getUp } from './get-up.js';
import { hit } from './hit.js';
import { idle } from './idle.js';
import { jump } from './jump.js';
import { jumpStart } from './jump-start.js';
import { kick } from './kick.js';
import { land } from './land.js';
import { pickUp } from './pick-up.js';
import { punch } from './punch.js';
import { range } from './range.js';
import { run } from './run.js';
import { shoot } from './shoot.js';
import { sit } from './sit.js';
import { sneak } from './sneak.js';
import { sprint } from './sprint.js';
import { strafeLeft } from './strafe-left.js';
import { talk } from './talk.js';
import { hurl } from './throw.js';
import { turnLeft } from './turn-left.js';
import { walk } from './walk.js';
import { walkBack } from './walk-back.js';
import { wave } from './wave.js';

export const HUMANOID: Partial<Record<MotionName, Recipe>> = {
  attack,
  block,
  cast,
  cheer,
  crouch,
  dance,
  death,
  fall,
  'get-up': getUp,
  hit,
  idle,
  jump,
  'jump-start': jumpStart,
  kick,
  land,
  'pick-up': pickUp,
  punch,
  range,
  run,
  shoot,
  sit,
  sneak,
  sprint,
  'strafe-left': strafeLeft,
  talk,
  throw: hurl,
  'turn-left': turnLeft,
  walk,
  'walk-back': walkBack,
  wave,
  'turn-right': mirrorOf(turnLeft),
  'take-off': takeOff,
  fly,
  glide,
  'strafe-right': mirrorOf(strafeLeft),
};
