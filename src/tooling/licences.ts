import fs from 'node:fs';
import path from 'node:path';

/** Writes the licence of every package that one of the bundled files belongs to. */
export function writeLicences(target: string, bundledFiles: readonly string[]): void {
  const folders = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const sections = [...folders].sort().map((folder) => {
    const names = fs.readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    if (names.length === 0) throw new Error(`${folder} is bundled but has no licence file.`);
    const texts = names.map((name) => fs.readFileSync(path.join(folder, name), 'utf8').trim());
    return [`==== ${folder.replace(/^.*node_modules\//, '')} ====`, ...texts].join('\n\n');
  });
  fs.writeFileSync(target, `${sections.join('\n\n')}\n`);
}
