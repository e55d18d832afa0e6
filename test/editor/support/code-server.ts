import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { ROOT, scratchFolder, writeFiles } from '../../support/files';
import { eventually } from '../../support/wait';
import { EditorWindow } from './window';

const PROGRAM = process.env.CODE_SERVER;
const DRIVER = 'chat-rescue-tests.driver';
const SETTINGS = {
  'chat.disableAIFeatures': false,
  'chat.allowAnonymousAccess': true,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'git.enabled': false,
  'files.simpleDialog.enable': true,
};
const OFFLINE_BROWSER = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
];

// The launcher script finds its Node on the PATH.
const environment = () => ({
  ...process.env,
  PATH: `${path.dirname(PROGRAM)}${path.delimiter}${process.env.PATH}`,
  EXTENSIONS_GALLERY: '{}',
});

let installed;

/** A folder of extensions in which the editor itself has installed the .vsix. */
function installedExtensions() {
  if (!installed) {
    const root = scratchFolder();
    const places = [
      '--user-data-dir',
      root,
      '--extensions-dir',
      path.join(root, 'extensions'),
      '--config',
      path.join(root, 'config.yaml'),
    ];
    execFileSync(PROGRAM, [...places, '--install-extension', path.join(ROOT, 'chat-rescue.vsix')], {
      env: environment(),
    });
    installed = path.join(root, 'extensions');
  }
  return installed;
}

let version;

/** The minor version of the VS Code inside code-server, which shares it. */
export function minorVersion() {
  const config = ['--config', path.join(scratchFolder(), 'config.yaml')];
  return (version ??= Number(
    /^4\.(\d+)/m.exec(execFileSync(PROGRAM, [...config, '--version'], { env: environment() }))[1],
  ));
}

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const programs = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? programs.find((program) => fs.existsSync(program));
  assert.ok(found, 'The editor tests need chromium on the PATH, or named by CHROMIUM.');
  return found;
}

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function hashOf(text) {
  return Array.from(text)
    .reduce((hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0, 149417)
    .toString(16);
}

function descendantsOf(pid) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  const pairs = rows.map((row) => row.trim().split(/\s+/).map(Number));
  const below = (parent) => pairs.filter(([, ppid]) => ppid === parent).flatMap(([child]) => [child, ...below(child)]);
  return below(pid);
}

function killTree(pid) {
  for (const member of [pid, ...descendantsOf(pid)]) {
    try {
      process.kill(member, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
}

/** A real VS Code with the packaged extension: code-server and a browser, both on scratch folders. */
export class CodeServer {
  root = scratchFolder();
  userData = path.join(this.root, 'data');
  extensions = path.join(this.root, 'extensions');
  sockets = path.join(this.root, 'sockets');
  project = path.join(this.root, 'project');
  env = {};
  failedRequests = [];

  static async create({ settings = {}, extensions = [] } = {}) {
    const editor = new CodeServer();
    editor.port = await freePort();
    writeFiles(editor.project, { 'notes.txt': 'notes\n' });
    writeFiles(editor.userData, { 'User/settings.json': JSON.stringify({ ...SETTINGS, ...settings }) });
    fs.mkdirSync(editor.sockets);
    fs.cpSync(installedExtensions(), editor.extensions, { recursive: true });
    // Without its list, the editor takes every folder that it finds.
    fs.rmSync(path.join(editor.extensions, 'extensions.json'));
    for (const folder of [path.join(__dirname, '..', 'driver'), ...extensions]) {
      fs.symlinkSync(folder, path.join(editor.extensions, path.basename(folder)));
    }
    return editor;
  }

  /** Makes the extension believe that this is the desktop app, whose database and lock the test then provides. */
  disguiseAsDesktop() {
    const folder = fs.readdirSync(this.extensions).find((name) => name.startsWith('chat-rescue.'));
    const main = path.join(this.extensions, folder, 'dist', 'extension.js');
    const disguise = `require = ((load) => (id) => id !== 'vscode' ? load(id) : new Proxy(load(id), {
      get: (api, name) => name !== 'env' ? api[name] : Object.create(api.env, { uiKind: { value: 1 }, remoteName: {} }),
    }))(require);`;
    fs.writeFileSync(main, disguise + fs.readFileSync(main, 'utf8'));
  }

  get origin() {
    return `http://127.0.0.1:${this.port}`;
  }

  /** The id that a browser-hosted VS Code gives a folder or a workspace file: its string hash of the URI. */
  storageId(target = this.project) {
    return hashOf(`vscode-remote://127.0.0.1:${this.port}${target}`);
  }

  chatFolder(target = this.project) {
    return path.join(this.userData, 'User', 'workspaceStorage', this.storageId(target), 'chatSessions');
  }

  async start() {
    const places = [
      '--user-data-dir',
      this.userData,
      '--extensions-dir',
      this.extensions,
      '--config',
      path.join(this.root, 'config.yaml'),
    ];
    const quiet = [
      '--disable-telemetry',
      '--disable-update-check',
      '--disable-workspace-trust',
      '--ignore-last-opened',
    ];
    // A page's goodbye can get lost, and its extension host would then wait hours for the page to come back.
    const grace = { CODE_SERVER_RECONNECTION_GRACE_TIME: '8' };
    const env = { ...environment(), ...grace, HOME: this.root, DRIVER_SOCKETS: this.sockets, ...this.env };
    const access = ['--bind-addr', `127.0.0.1:${this.port}`, '--auth', 'none', '--enable-proposed-api', DRIVER];
    this.server = spawn(PROGRAM, [...places, ...quiet, ...access], { env, stdio: 'ignore' });

    const profile = path.join(this.root, 'browser');
    for (const name of ['Lock', 'Socket', 'Cookie']) fs.rmSync(path.join(profile, `Singleton${name}`), { force: true });
    const options = { executablePath: findChromium(), args: OFFLINE_BROWSER, viewport: { width: 1400, height: 860 } };
    // Compressing the workbench would take a fifth of each start.
    const extraHTTPHeaders = { 'accept-encoding': 'identity' };
    this.browser = await chromium.launchPersistentContext(profile, { ...options, extraHTTPHeaders });
    this.browser.on('requestfailed', (request) => {
      const cause = request.failure()?.errorText;
      if (request.url().startsWith(this.origin) && cause !== 'net::ERR_ABORTED')
        this.failedRequests.push(`${cause}: ${path.basename(new URL(request.url()).pathname)}`);
    });
    const session = await this.browser.browser().newBrowserCDPSession();
    this.browserPid = (await session.send('SystemInfo.getProcessInfo')).processInfo.find(
      ({ type }) => type === 'browser',
    ).id;
    await eventually(async () => assert.ok((await fetch(`${this.origin}/healthz`)).ok));
    return this;
  }

  /** Opens a window on the project, on another folder or workspace file, or with `null` an empty one. */
  async open(target = this.project) {
    if (!this.server) await this.start();
    const query =
      target === null ? 'ew=true' : `${target.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${target}`;
    const window = new EditorWindow(this, await this.browser.newPage());
    await window.load(() => window.page.goto(`${this.origin}/?${query}`));
    return window;
  }

  /** Works on the browser's copy of the project's state, or of the `global` one, as `store`, and returns the result. */
  async inStateStore(request, scope = `${this.storageId()}-${hashOf('')}`) {
    if (!this.server) await this.start();
    const page = await this.browser.newPage();
    await page.goto(`${this.origin}/healthz`);
    const result = await page.evaluate(
      `new Promise((resolve, reject) => {
        const opening = indexedDB.open('vscode-web-state-db-${scope}');
        opening.onupgradeneeded = () => opening.result.createObjectStore('ItemTable');
        opening.onerror = reject;
        opening.onsuccess = () => {
          const store = opening.result.transaction('ItemTable', 'readwrite', { durability: 'strict' }).objectStore('ItemTable');
          const request = ${request};
          store.transaction.oncomplete = () => resolve(request.result);
        };
      })`,
    );
    await page.close();
    return result;
  }

  /** Stores a value for the next window to read. */
  storeKey(key, value) {
    return this.inStateStore(`store.put(${JSON.stringify(value)}, ${JSON.stringify(key)})`);
  }

  /** Waits for the editor's periodic save to have seen a tab. */
  whenLayoutIsSaved(text) {
    return eventually(async () =>
      assert.ok((await this.inStateStore(`store.get('memento/workbench.parts.editor')`))?.includes(text)),
    );
  }

  /** Closes the windows as a user does, which lets the extensions say goodbye, and then stops the server. */
  async quit() {
    for (const page of this.browser.pages()) await page.goto('about:blank');
    const hosts = fs.readdirSync(this.sockets).map((name) => Number.parseInt(name, 10));
    await eventually(() =>
      assert.deepEqual(
        descendantsOf(this.server.pid).filter((pid) => hosts.includes(pid)),
        [],
      ),
    );
    await this.browser.close();
    killTree(this.server.pid);
    await once(this.server, 'exit');
    this.server = undefined;
  }

  /** Kills the browser and the server, as a power cut would. */
  async crash() {
    if (!this.server) return;
    const ended = [once(this.server, 'exit'), new Promise((resolve) => this.browser.once('close', resolve))];
    killTree(this.server.pid);
    killTree(this.browserPid);
    await Promise.all(ended);
    this.server = undefined;
  }
}
