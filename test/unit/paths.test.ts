import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { fileNameFor } from '../../src/archive/export/file-name';
import { belongsTo, pathOfUri, projectKey } from '../../src/model/project';
import { folderStorageId, workspaceFileStorageId } from '../../src/repair/projects/storage-id';
import { isServerPath, userDataCandidates } from '../../src/storage/user-data';

const md5 = (text) => createHash('md5').update(text).digest('hex');

describe('Where the user-data folder is', () => {
  const cases = [
    ['linux', '/home/u', {}, '/home/u/.config/Code'],
    ['linux', '/home/u', { XDG_CONFIG_HOME: '/xdg' }, '/xdg/Code'],
    ['darwin', '/Users/u', { XDG_CONFIG_HOME: '/xdg' }, '/Users/u/Library/Application Support/Code'],
    ['win32', 'C:\\Users\\u', {}, 'C:\\Users\\u\\AppData\\Roaming\\Code'],
    ['win32', 'C:\\Users\\u', { APPDATA: 'D:\\Roaming' }, 'D:\\Roaming\\Code'],
    ['win32', 'C:\\Users\\u', { VSCODE_APPDATA: 'E:\\data' }, 'E:\\data\\Code'],
    ['linux', '/home/u', { VSCODE_PORTABLE: '/usb/data', VSCODE_APPDATA: '/x' }, '/usb/data/user-data'],
  ];
  for (const [platform, home, env, expected] of cases) {
    it(`is first looked for in ${expected}`, () =>
      assert.equal(userDataCandidates({ platform, home, env }, false)[0], expected));
  }

  it('includes Flatpak, VSCodium and servers, and keeps Insiders apart', () => {
    const machine = { platform: 'linux', home: '/h', env: {} };
    const stable = userDataCandidates(machine, false);
    for (const place of ['/h/.var/app/com.visualstudio.code/config/Code', '/h/.config/VSCodium'])
      assert.ok(stable.includes(place), place);
    assert.deepEqual(stable.filter(isServerPath).slice(0, 2), [
      '/h/.local/share/code-server',
      '/h/.vscode-server/data',
    ]);
    assert.ok(
      stable.every((place) => !/insiders/i.test(place)) &&
        userDataCandidates(machine, true).every((place) => /insiders/i.test(place)),
    );
  });
});

describe('A storage id', () => {
  const folder = { inode: 42, born: 1700000000000.7 };

  it('takes a folder’s inode on Linux, and its birth time elsewhere', () => {
    assert.equal(folderStorageId('/a/b', folder, 'linux'), md5('/a/b42'));
    assert.equal(folderStorageId('/a/b', folder, 'darwin'), md5('/a/b1700000000001'));
    assert.equal(folderStorageId('c:\\A', folder, 'win32'), md5('c:\\A1700000000000'));
  });

  it('ignores the letter case of a workspace file except on Linux', () => {
    const ids = ['linux', 'darwin', 'win32'].map((platform) => workspaceFileStorageId('/A.code-workspace', platform));
    assert.deepEqual(
      ids,
      ['/A', '/a', '/a'].map((name) => md5(`${name}.code-workspace`)),
    );
  });
});

describe('A project’s URI', () => {
  it('gives the path as VS Code spells it on each system', () => {
    const uris = [
      'file:///home/u/my%20app',
      'file:///C%3A/Work/App',
      'file://server/share/app',
      'vscode-remote://wsl%2Bubuntu/app',
    ];
    assert.deepEqual(uris.map(pathOfUri), ['/home/u/my app', 'c:\\Work\\App', '\\\\server\\share\\app', undefined]);
  });

  it('is the same project in any spelling, but not in another letter case on Linux or on another host', () => {
    assert.equal(projectKey('file:///C:/Work/App/'), projectKey('file:///c%3A/work/app'));
    assert.equal(projectKey('vscode-remote://wsl%2BUbuntu/app'), projectKey('vscode-remote://wsl+ubuntu/app'));
    assert.notEqual(projectKey('file:///work/App'), projectKey('file:///work/app'));
    assert.notEqual(projectKey('vscode-remote://ssh-remote+a/app'), projectKey('vscode-remote://ssh-remote+b/app'));
  });

  it('holds a Roo task of exactly its folder, and a Copilot chat of any folder below it', () => {
    const holds = (source, projectFolder) => belongsTo({ source, projectFolder }, ['/work/app']);
    const found = [
      holds('roo', '/work/app'),
      holds('roo', '/work/app/src'),
      holds('copilot', '/work/app/src'),
      holds('copilot', '/work/apple'),
    ];
    assert.deepEqual(found, [true, false, true, false]);
  });
});

describe('The name of an exported file', () => {
  it('is accepted by every system', () => {
    const names = ['../../up', 'CON.txt', 'a:b?*\n', '', '-rf', '\u202egpj.exe'].map((title) =>
      fileNameFor(title, 'abc'),
    );
    assert.deepEqual(names, ['up abc', 'CON_txt abc', 'a b abc', 'Chat abc', 'rf abc', 'gpj.exe abc']);
    assert.ok(Buffer.byteLength(fileNameFor('🦓'.repeat(200), 'abc')) < 120);
  });
});
