import * as vscode from 'vscode';
import type { Chat } from '../../model/chat';
import { EMPTY_WINDOW } from '../../model/store';
import { count } from '../../model/wording';
import { recoverFromTranscript } from '../bring/register';
import type { Listing } from '../engine/listing';
import type { OtherWorkspace } from '../engine/workspaces';
import { withoutIcons } from '../messages';
import { isRooRemote } from '../roo/connections';
import type { Services } from '../services';
import { pickOf } from './chat-command';
import { registerCommand, runCommand } from './register';

interface Cause extends vscode.QuickPickItem {
  readonly cure: () => unknown;
}

function cause(amount: number, finding: string, detail: string, cure: () => unknown): Cause[] {
  return amount > 0 ? [{ label: `${count(amount, 'chat')} ${finding}`, detail: withoutIcons(detail), cure }] : [];
}

function showChats(chats: readonly Chat[], command: string): () => Promise<void> {
  return async () => {
    const pick = await vscode.window.showQuickPick(chats.map(pickOf));
    if (pick) await runCommand(command, pick);
  };
}

function causesInThisWindow({ chats, deleted }: Listing): Cause[] {
  const inState = (wanted: Chat['state']) => chats.filter(({ state }) => state === wanted);
  const [overCap, archived] = [inState('over-cap'), chats.filter((chat) => chat.archived)];
  const unlisted = inState('unlisted').filter(({ source }) => source === 'vscode').length;
  const repair = () => runCommand('repair');
  return [
    ...cause(unlisted, 'on disk but not in VS Code’s index', 'Repair the index.', repair),
    ...cause(
      inState('unlisted').length - unlisted,
      'on disk but not in Roo’s history',
      'Rebuild the history items.',
      repair,
    ),
    ...cause(inState('damaged').length, 'damaged', 'Heal the files. The originals are kept.', repair),
    ...cause(
      overCap.length,
      'over the cap',
      'VS Code lists only its newest chats. Open one from here.',
      showChats(overCap, 'reopen'),
    ),
    ...cause(
      archived.length,
      'archived',
      'Nothing is lost: VS Code’s list hides archived chats. Open one from here.',
      showChats(archived, 'reopen'),
    ),
    ...cause(inState('orphaned').length, 'listed, but without a file', 'Look for the files in other workspaces.', () =>
      runCommand('recoverOrphans'),
    ),
    ...cause(
      [...chats, ...deleted].filter(({ copy }) => copy).length,
      'deleted or overwritten',
      'Restore from a safety copy.',
      () => runCommand('restoreCopy'),
    ),
  ];
}

function causesElsewhere(
  services: Services,
  { earlier, transcripts }: Listing,
  others: readonly OtherWorkspace[],
): Cause[] {
  const chatsIn = (matches: (workspace: OtherWorkspace) => boolean) =>
    others.filter(matches).reduce((sum, { chatCount }) => sum + chatCount, 0);
  const storeOf = ({ from }: OtherWorkspace) => ('storeId' in from ? from.storeId : undefined);
  const folderNames = (vscode.workspace.workspaceFolders ?? []).map(({ name }) => name.toLowerCase());
  const isNamesake = (other: OtherWorkspace) =>
    folderNames.includes(other.name.toLowerCase()) && !earlier.some(({ storeId }) => storeId === storeOf(other));
  const chooseTranscript = async () => {
    const pick = await vscode.window.showQuickPick(
      transcripts.map(({ id, title }) => ({ id, label: withoutIcons(title) })),
    );
    if (pick) await recoverFromTranscript(services, pick.id);
  };
  const bringChats = () => runCommand('bringChats');
  return [
    ...earlier.flatMap(({ chats, name, why }) =>
      cause(chats.length, 'in an earlier storage folder', `In “${name}”: ${why}. Bring them over.`, () =>
        runCommand('bringEarlier'),
      ),
    ),
    ...cause(
      chatsIn(isNamesake),
      'in a workspace of the same name',
      'Only the name is shared, so it may be another project. Have a look.',
      bringChats,
    ),
    ...cause(
      chatsIn((other) => storeOf(other) === EMPTY_WINDOW),
      'held in windows without a folder',
      'Bring them here.',
      bringChats,
    ),
    ...cause(
      transcripts.length,
      'with turns that were never saved',
      'Copilot’s transcript has part of them. It can outlive a chat that you deleted.',
      chooseTranscript,
    ),
    ...cause(services.tracker.waiting.length, 'open when the window last closed', 'Restore the panes.', () =>
      runCommand('restorePanes'),
    ),
  ];
}

function causesInSetUp(): Cause[] {
  const setting = 'chat.disableAIFeatures';
  const showSetting = () => vscode.commands.executeCommand('workbench.action.openSettings', setting);
  return [
    ...(vscode.workspace.getConfiguration().get(setting)
      ? [{ label: 'Chat is turned off', detail: `VS Code lists no chats while ${setting} is set.`, cure: showSetting }]
      : []),
    ...(isRooRemote()
      ? [
          {
            label: 'This is a remote window',
            detail: 'Roo keeps its tasks on the remote machine. Run chat-rescue there.',
            cure: () => {},
          },
        ]
      : []),
  ];
}

export function registerWhyMissing(services: Services): vscode.Disposable[] {
  return [
    registerCommand('whyMissing', async () => {
      const [listing, others] = await Promise.all([services.list.refresh(), services.engine.otherWorkspaces()]);
      const causes = [
        ...causesInThisWindow(listing),
        ...causesElsewhere(services, listing, others),
        ...causesInSetUp(),
      ];
      const unchecked = listing.problems.map((problem) => ({
        label: 'Something could not be checked',
        detail: withoutIcons(problem),
        cure: () => {},
      }));
      const allIsWell = {
        label: 'Nothing is wrong',
        detail: `${count(listing.chats.length, 'chat')} here, none lost. Check the filter of VS Code’s own list, and that you are signed in to chat.`,
        cure: () => runCommand('sessions.focus'),
      };
      const search = {
        label: '$(search) Search every workspace',
        detail: 'Find the chat by something that was said in it.',
        cure: () => runCommand('search', true),
      };
      const found = [...causes, ...unchecked];
      const choice = await vscode.window.showQuickPick([...(found.length > 0 ? found : [allIsWell]), search], {
        title: 'Why is my chat missing?',
      });
      await choice?.cure();
    }),
  ];
}
