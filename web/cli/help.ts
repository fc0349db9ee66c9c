import { FLAGS, flagOf, SHORT, VERBS } from './flags.js';

const [INDENT, WIDTH] = [25, 110];

/** A term, and its description wrapped in a column. */
function entry(term: string, description: string): string {
  const lines = description.match(new RegExp(`\\S.{0,${WIDTH - INDENT - 1}}(?= |$)`, 'g')) ?? [];
  const head = `  ${term} `;
  const margin = `\n${' '.repeat(INDENT)}`;
  return (head.length > INDENT ? head.trimEnd() + margin : head.padEnd(INDENT)) + lines.join(margin);
}

const usages = Object.entries(VERBS).flatMap(([verb, { usage }]) =>
  Object.entries(usage).map(([words, description]) => entry(`marrow ${verb} ${words}`, description)),
);

/** The flags, under a heading for each set of verbs that takes them. */
const sections = new Map<string, string[]>();
const verbsOf = (name: string) =>
  Object.entries(VERBS).flatMap(([verb, { options }]) => (options.includes(name) ? verb : []));
const commonFirst = Object.entries(FLAGS).sort(([a], [b]) => verbsOf(b).length - verbsOf(a).length);
for (const [name, { kind, argument, help, choices, default: usual }] of commonFirst) {
  const verbs = verbsOf(name);
  const heading = verbs.length > 0 ? `Options of ${new Intl.ListFormat('en-GB').format(verbs)}:` : 'Alone:';
  const term = [SHORT[name] && `-${SHORT[name]},`, `--${flagOf(name)}`, argument];
  const description = [
    help,
    choices && `${kind === 'list' ? 'Any' : 'One'} of ${choices.join(', ')}.`,
    kind !== 'switch' && usual !== undefined && `Default: ${usual}.`,
  ];
  const line = entry(term.filter(Boolean).join(' '), description.filter(Boolean).join(' '));
  sections.set(heading, [...(sections.get(heading) ?? []), line]);
}

export const HELP = `Marrow gives a 3D character a skeleton, skin weights and motion, on this machine.

Usage:
${usages.join('\n')}

FILE is GLB, glTF, VRM, FBX, OBJ, STL, PLY, or a zip that holds one. Gaussian splats may be PLY, SPZ or .splat.
Side files are read from its folder. With --out-dir, a folder stands for the models directly in it.
After --, every word is a FILE, even one that starts with a dash.

${Array.from(sections, ([heading, lines]) => [heading, ...lines].join('\n')).join('\n\n')}

Examples:
  marrow rig hero.obj -o hero.glb
  marrow rig hero.obj -o hero.glb --rest t --height 1.8 --names unreal
  marrow rig hero.obj -o hero.fbx --for unreal
  marrow rig hero.obj -o hero.vrm --author Ada --licence cc-by
  marrow rig scans/*.ply --out-dir rigged --up +z --json
  marrow animate hero.glb -o moving.glb --motion idle walk run
  marrow animate scan.glb -o striding.ply --motion walk --time 0.25
  marrow animate hero.glb -o dancing.glb --clip salsa.bvh --root-motion
  marrow animate hero.glb -o waving.glb --video waving.mp4
  marrow discover frames/*.obj -o found.glb

Exit status: 0 when every file succeeds, 1 when one fails, 2 for a wrong call.
`;
