import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

/** What no package.json tells of: name, licence, and where its source and notices are. */
export type Credit = [name: string, licence: string, source: string];

const HEADING = '# Licences\n\nMarrow is under the MIT licence. These files also hold the following.\n';
/** Not a bare `## `, which a licence's own text may hold. */
const RULE = '\n\n---\n\n## ';

function sectionOfPackage(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const source = `Its source and notices are in the npm package \`${name}\`.`;
  return [`${name} ${version} (${license})`, source, ...texts].join('\n\n');
}

/** Writes `licences.md`: the packages in this bundle, `credits`, and what the files in `earlier` list. */
export function listLicences({ credits = [] as Credit[], earlier = [] as string[] }): Plugin {
  return {
    name: 'list-licences',
    generateBundle() {
      const folders = [...this.getModuleIds()].flatMap(
        (id) => /^[^\0].*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? [],
      );
      const sections = new Set([
        ...[...new Set(folders)].map(sectionOfPackage),
        ...credits.map(
          ([name, licence, source]) => `${name} (${licence})\n\nIts source and notices are at ${source}.`,
        ),
        ...earlier.flatMap((file) => readFileSync(file, 'utf8').trim().split(RULE).slice(1)),
      ]);
      const source = `${[HEADING.trim(), ...[...sections].sort()].join(RULE)}\n`;
      this.emitFile({ type: 'asset', fileName: 'licences.md', source });
    },
  };
}
