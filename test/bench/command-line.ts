import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { idOf } from '../support/chats';
import { scratchFolder } from '../support/files';
import { eventually } from '../support/wait';
import { CLI, race, report, reportRatio, skipped, timeCli, timeProgram, weighNode } from './measure';
import {
  exportedAnswers,
  forgetRepairs,
  FORMS,
  inventedAnswers,
  makeHome,
  settleDatabases,
  storageOf,
  userDataOf,
  writeGiantChat,
} from './stores';

const { VSCDB_FIX, BENCH_EXPORTS, BENCH_HOME } = process.env;
const answers = inventedAnswers();
const LARGE = { workspaces: 20, chats: 50 };

const onPath = (name) =>
  process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find((file) => fs.existsSync(file));
const bareNode = () => timeProgram(process.execPath, ['-e', '0'], '/');
const afresh = (home, run) => () => forgetRepairs(home).then(run);

async function largeStore(name, home) {
  const repair = afresh(home, () => timeCli(home, '--apply', '--yes'));
  if (VSCDB_FIX) {
    const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
    const peer = afresh(home, () => timeProgram(python, [VSCDB_FIX, '--apply', '--yes'], home));
    reportRatio(`${name}: first repair, vscdb-fix / ours`, await race(5, peer, repair), '>= 3');
  } else {
    skipped(`${name}: the race with vscdb-fix`, 'VSCDB_FIX does not name its script');
    reportRatio(`${name}: first repair / bare Node`, await race(5, repair, bareNode));
  }
  settleDatabases(home);
  timeCli(home);
  reportRatio(`${name}: second check / bare Node`, await race(15, () => timeCli(home), bareNode), '<= 2.5');

  const ripgrep = onPath('rg');
  const firstSearch = timeCli(home, 'search', 'x');
  if (!ripgrep) return skipped(`${name}: the race with ripgrep`, 'rg is not on the PATH');
  const text = 'of chat 777';
  const times = await race(
    7,
    () => timeProgram(ripgrep, ['-il', text, storageOf(home)], home),
    () => timeCli(home, 'search', text),
  );
  reportRatio(`${name}: repeated search, rg -il / ours`, times, '>= 1');
  reportRatio(`${name}: first search / repeated search`, [firstSearch, times[1]]);
}

export async function largeStores() {
  const stores = [['Invented turns', { answers }]];
  if (BENCH_EXPORTS)
    stores.push(...FORMS.map((form) => [`Real turns, ${form}`, { answers: exportedAnswers(BENCH_EXPORTS), form }]));
  else skipped('Stores of real turns', 'BENCH_EXPORTS does not name a folder of exported chats');
  for (const [name, options] of stores) {
    const home = await makeHome({ ...LARGE, ...options });
    await largeStore(name, home);
    fs.rmSync(home, { recursive: true });
  }
  if (!BENCH_HOME) return;
  // The benchmark empties indexes, so it works on a copy.
  const home = scratchFolder();
  fs.cpSync(storageOf(BENCH_HOME), storageOf(home), { recursive: true });
  await largeStore('BENCH_HOME', home);
}

export async function smallStore() {
  const home = await makeHome({ answers: [{}], chats: 13, turns: 2 });
  reportRatio(
    '13 small chats: first check / bare Node',
    await race(
      15,
      afresh(home, () => timeCli(home)),
      bareNode,
    ),
    '<= 2.5',
  );
  reportRatio('13 small chats: later checks / bare Node', await race(15, () => timeCli(home), bareNode), '<= 2.5');
  const others = {
    repair: ['--apply', '--yes'],
    sessions: ['sessions'],
    search: ['search', 'question'],
    backup: ['backup'],
    export: ['export', '--all', '--out', scratchFolder()],
  };
  for (const [name, args] of Object.entries(others))
    reportRatio(
      `13 small chats: first ${name} / bare Node`,
      await race(
        5,
        afresh(home, () => timeCli(home, ...args)),
        bareNode,
      ),
    );
}

export async function scaling() {
  const homes = {
    base: await makeHome({ answers, workspaces: 2, chats: 50 }),
    'ten times the chats': await makeHome({ answers, ...LARGE }),
    'chats ten times as long': await makeHome({ answers, workspaces: 2, chats: 50, turns: 70 }),
  };
  const works = {
    repair: () => ['--apply', '--yes'],
    search: () => ['search', 'x'],
    backup: () => ['backup'],
    export: (home) => ['export', '--all', '--out', path.join(home, 'out')],
  };
  for (const [work, argsFor] of Object.entries(works)) {
    const weigh = (home) => forgetRepairs(home).then(() => weighNode(home, CLI, ...argsFor(home)));
    const base = await weigh(homes.base);
    for (const name of Object.keys(homes).slice(1)) {
      const { ms, megabytes } = await weigh(homes[name]);
      reportRatio(`${work}, ${name}: time`, [ms, base.ms], '<= 11');
      reportRatio(`${work}, ${name}: memory`, [megabytes, base.megabytes], '<= 2', 'MB');
    }
  }
  for (const home of Object.values(homes)) fs.rmSync(home, { recursive: true });
}

export async function giantChat() {
  const home = await makeHome({ answers, chats: 0 });
  const [storeId] = fs.readdirSync(storageOf(home));
  const file = path.join(storageOf(home), storeId, 'chatSessions', `${idOf(1)}.jsonl`);
  writeGiantChat(file, idOf(1), BENCH_EXPORTS ? exportedAnswers(BENCH_EXPORTS) : answers, 700);
  fs.truncateSync(file, fs.statSync(file).size - 100);
  const works = {
    list: [CLI, 'sessions'],
    read: [path.join(__dirname, 'read-chat.js'), userDataOf(home), storeId, idOf(1)],
    search: [CLI, 'search', 'question 5000'],
    export: [CLI, 'export', '--all', '--out', path.join(home, 'out')],
    heal: [CLI, '--apply', '--yes'],
  };
  for (const [work, args] of Object.entries(works)) {
    const { ms, megabytes } = weighNode(home, ...args);
    report(
      `A torn 700 MB chat on one line: ${work}`,
      `${megabytes.toFixed(0)} MB`,
      '< 300 MB',
      megabytes < 300,
      `${ms.toFixed(0)} ms`,
    );
  }
  fs.rmSync(home, { recursive: true });
}

export async function waitingHelper() {
  const home = await makeHome({ answers: [{}], chats: 13 });
  const app = spawn(process.execPath, ['-e', 'process.stdin.resume(); console.log()'], { env: {} });
  await new Promise((resolve) => app.stdout.once('data', resolve));
  fs.writeFileSync(path.join(userDataOf(home), 'code.lock'), String(app.pid));
  timeCli(home, '--apply', '--yes', '--when-closed');
  const locks = path.join(userDataOf(home), 'chat-rescue', 'locks');
  const megabytesOf = (pid) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
  const more = megabytesOf(fs.readdirSync(locks)[0].split('.')[1]) - megabytesOf(app.pid);
  report('A waiting helper, over a bare Node', `${more.toFixed(0)} MB`, '<= 20 MB', more <= 20);
  app.kill();
  await eventually(() => fs.rmdirSync(locks));
}
