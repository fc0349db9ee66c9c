import type { MotionName } from '../../../api/motions.js';
import { alight, fly, glide, takeOff } from '../flight.js';
import { mirrorOf, type Recipe } from '../move.js';
import { attack } from './attack.js';
import { death } from './death.js';
import { eat } from './eat.js';
import { run, trot, walk } from './gaits.js';
import { hit } from './hit.js';
import { idle } from './idle.js';
import { jump } from './jump.js';
import { lie } from './lie.js';
import { range } from './range.js';
import { sit } from './sit.js';
import { slither } from './slither.js';
import { swim } from './swim.js';
import { turnLeft } from './turn-left.js';

export const CREATURE: Partial<Record<MotionName, Recipe>> = {
  attack,
  death,
  eat,
  hit,
  idle,
  jump,
  lie,
  range,
  sit,
  slither,
  swim,
  'turn-left': turnLeft,
  'turn-right': mirrorOf(turnLeft),
  'take-off': takeOff,
  fly,
  glide,
  land: alight,
  walk,
  trot,
  run,
};
