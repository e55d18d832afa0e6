import assert from 'node:assert/strict';
import path from 'node:path';
import manifest from '../../package.json';
import { ROO_FLAVOURS } from '../../src/model/roo-flavours';
import { readFiles, ROOT } from '../support/files';

const { commands, menus, configuration } = manifest.contributes;
const source = Object.values(readFiles(path.join(ROOT, 'src', 'extension'))).join('\n');
const namesIn = (pattern) => Array.from(source.matchAll(pattern), (match) => `chatRescue.${match[1]}`);
const declared = commands.map(({ command }) => command);

describe('The manifest', () => {
  it('declares exactly the commands that the code registers', () => {
    assert.deepEqual(namesIn(/register\w*Command\(\s*(?:services,\s*)?'(\w+)'/g).sort(), declared.toSorted());
  });

  it('declares every command that a menu or the code runs', () => {
    const used = [
      ...Object.values(menus)
        .flat()
        .map(({ command }) => command),
      ...namesIn(/runCommand\('(\w+)'/g),
    ];
    assert.deepEqual(
      used.filter((command) => !declared.includes(command)),
      [],
    );
  });

  it('gives every setting that the code reads a default and a description', () => {
    for (const name of namesIn(/\bsetting\('(\w+)'\)/g))
      assert.ok(configuration.properties[name].description && 'default' in configuration.properties[name], name);
  });

  it('starts the extension for the tabs of each Roo, and uses no proposed API', () => {
    for (const { prefix } of Object.values(ROO_FLAVOURS))
      assert.ok(manifest.activationEvents.includes(`onWebviewPanel:${prefix}.TabPanelProvider`));
    assert.deepEqual([manifest.enabledApiProposals, manifest.extensionKind], [undefined, ['ui', 'workspace']]);
  });
});
