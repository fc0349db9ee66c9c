type Bone = [name: string, offset: string, ...children: Bone[]];

const arm = (side: string, x: number): Bone => [
  `${side}Arm`,
  `${18 * x} 40 0`,
  [`${side}ForeArm`, `${28 * x} 0 0`, [`${side}Hand`, `${26 * x} 0 0`]],
];
const leg = (side: string, x: number): Bone => [
  `${side}UpLeg`,
  `${10 * x} -5 0`,
  [`${side}Leg`, '0 -42 0', [`${side}Foot`, '0 -42 0']],
];
const BODY: Bone = [
  'Hips',
  '0 0 0',
  [
    'Spine',
    '0 10 0',
    ['Neck', '0 45 0', ['Head', '0 10 0', ['Antenna', '0 20 0']]],
    arm('Left', 1),
    arm('Right', -1),
  ],
  leg('Left', 1),
  leg('Right', -1),
];

/** A person in a T-pose, with an antenna, who raises the left arm straight up over one second. */
export function raisedArmBvh(): string {
  const names: string[] = [];
  function block([name, offset, ...children]: Bone): string {
    const isRoot = names.push(name) === 1;
    const channels = `${isRoot ? '6 Xposition Yposition Zposition' : '3'} Zrotation Xrotation Yrotation`;
    const below = children.map(block).join('\n') || `End Site\n{\nOFFSET ${offset}\n}`;
    return `${isRoot ? 'ROOT' : 'JOINT'} ${name}\n{\nOFFSET ${offset}\nCHANNELS ${channels}\n${below}\n}`;
  }
  const hierarchy = block(BODY);
  const turning = ['LeftArm', 'Antenna'];
  const frames = [0, 45, 90].map(
    (degrees) => `0 95 0 ${names.map((name) => `${turning.includes(name) ? degrees : 0} 0 0`).join(' ')}`,
  );
  return `HIERARCHY\n${hierarchy}\nMOTION\nFrames: 3\nFrame Time: 0.5\n${frames.join('\n')}\n`;
}
