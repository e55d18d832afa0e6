import * as vscode from 'vscode';
import { age } from '../../model/time';
import { count } from '../../model/wording';
import { pickOf, registerChatCommand } from '../commands/chat-command';
import { registerCommand, runCommand } from '../commands/register';
import type { Import } from '../engine/repairs';
import { inBackground, log } from '../log';
import { quoted, showInfo, withoutIcons } from '../messages';
import { offerRepair } from '../repair/offer-repair';
import type { Services } from '../services';
import { setting } from '../settings';
import type { TreeNode } from '../tree/nodes';

const OFFERED_KEY = 'offeredEarlierStores';

export function registerBringing(services: Services): vscode.Disposable[] {
  const { engine, list } = services;
  const lookForEarlier = () => inBackground('earlier folders', offerEarlier(services));
  const hasTranscript = ({ id }: { id: string }) => Boolean(list.listing?.transcripts.some((offer) => offer.id === id));
  lookForEarlier();
  return [
    vscode.workspace.onDidChangeWorkspaceFolders(lookForEarlier),
    registerCommand('bringChats', () => bringChosen(services)),
    registerCommand('bringEarlier', async (node?: TreeNode) => {
      const imports = node?.imports ?? (await list.rescan()).earlier.flatMap((group) => group.imports);
      await bring(services, 'Bring earlier chats', imports);
    }),
    registerCommand('recoverOrphans', async () => {
      await list.refresh();
      const imports = await engine.orphanImports();
      if (imports.length > 0) await bring(services, 'Recover orphaned chats', imports);
      else void showInfo('No other workspace has the file of an orphaned chat.');
    }),
    registerChatCommand(
      services,
      'recoverFromTranscript',
      ({ id }) => recoverFromTranscript(services, id),
      hasTranscript,
    ),
  ];
}

export function bring(services: Services, title: string, imports: readonly Import[]): Promise<void> {
  return offerRepair(services, title, { heal: [], imports });
}

export function recoverFromTranscript(services: Services, chatId: string): Promise<void> {
  return bring(services, 'Recover from Copilot’s transcript', [
    { source: 'vscode', origin: { from: 'transcript', chatId } },
  ]);
}

async function offerEarlier({ context, engine, list }: Services): Promise<void> {
  await list.current();
  for (const failure of await engine.findEarlier()) log.warn(`earlier folders: ${failure}`);
  const offered = context.workspaceState.get<string[]>(OFFERED_KEY, []);
  const groups = (await list.rescan()).earlier.filter(({ storeId }) => !offered.includes(storeId));
  const [first] = groups;
  if (!first || !setting('offerRepair')) return;
  await context.workspaceState.update(OFFERED_KEY, [...offered, ...groups.map(({ storeId }) => storeId)]);
  const chats = count(groups.flatMap((group) => group.chats).length, 'chat');
  const others = groups.length > 1 ? ` and ${count(groups.length - 1, 'other place')}` : '';
  await showInfo(`Found ${chats} of this project in ${quoted(first.name)}${others}: ${first.why}.`, {
    'Bring them over': () => runCommand('bringEarlier'),
  });
}

async function bringChosen(services: Services): Promise<void> {
  const { engine } = services;
  const workspaces = (await engine.otherWorkspaces()).map((workspace) => ({
    workspace,
    label: withoutIcons(workspace.name),
    description: [
      count(workspace.chatCount, 'chat'),
      workspace.lastUsed > 0 ? age(workspace.lastUsed, Date.now()) : 'safety copies only',
    ].join(' · '),
    detail: withoutIcons(workspace.detail),
  }));
  if (workspaces.length === 0) return void showInfo('No other workspace on this machine has chats.');
  const from = await vscode.window.showQuickPick(workspaces, { title: 'Bring chats from', matchOnDetail: true });
  if (!from) return;
  const picks = engine
    .chatsIn(from.workspace)
    .then((chats) => chats.map(({ chat, source, origin }) => ({ ...pickOf(chat), picked: true, source, origin })));
  const chosen = await vscode.window.showQuickPick(picks, {
    title: `Bring these chats from ${from.label}`,
    canPickMany: true,
  });
  if (chosen?.length)
    await bring(
      services,
      'Bring chats',
      chosen.map(({ source, origin }) => ({ source, origin })),
    );
}
