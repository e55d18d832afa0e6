import * as vscode from 'vscode';
import { type Chat, isHealable, isLost } from '../../model/chat';
import { count } from '../../model/wording';
import { runCommand } from '../commands/register';
import { inBackground } from '../log';
import { showWarning } from '../messages';
import type { Services } from '../services';
import { changeSetting, setting } from '../settings';

/** A chat counts as lost only if it still is after this long: VS Code writes a new chat before it indexes it. */
const CONFIRM_MS = 2000;
const OFFERED_KEY = 'offeredRepairFor';

function isRepairable(chat: Chat): boolean {
  return isLost(chat) && (chat.damage.length === 0 || isHealable(chat));
}

/** Offers the repair once for each chat that is lost. A healthy window hears nothing. */
export function registerNoticing({ context, list, tracker }: Services): vscode.Disposable[] {
  let timer: NodeJS.Timeout | undefined;
  const offered = () => context.workspaceState.get<string[]>(OFFERED_KEY, []);
  const unannounced = (chats: readonly Chat[]) => {
    const known = new Set(offered());
    return chats.filter((chat) => isRepairable(chat) && !known.has(chat.id));
  };

  const offer = async (suspects: ReadonlySet<string>) => {
    const { chats, pending } = await list.refresh().finally(() => (timer = undefined));
    const open = new Set(await tracker.openChatIds());
    const lost = chats.filter((chat) => isRepairable(chat) && !(open.has(chat.id) && chat.damage.length === 0));
    if (pending?.elsewhere === false || !unannounced(lost).some(({ id }) => suspects.has(id))) return;
    await context.workspaceState.update(
      OFFERED_KEY,
      lost.map(({ id }) => id),
    );
    await showWarning(`${count(lost.length, 'chat is', 'chats are')} on disk but lost or damaged.`, {
      Repair: () => runCommand('repair'),
      'Stop asking': () => changeSetting('offerRepair', false),
    });
  };

  return [
    list.onDidChange(({ chats, pending }) => {
      // A chat that came back is announced again if it is lost again.
      const back = new Set(chats.filter(({ state }) => state === 'listed').map(({ id }) => id));
      if (offered().some((id) => back.has(id)))
        void context.workspaceState.update(
          OFFERED_KEY,
          offered().filter((id) => !back.has(id)),
        );
      const suspects = new Set(unannounced(chats).map(({ id }) => id));
      if (pending?.elsewhere === false || suspects.size === 0 || !setting('offerRepair')) return;
      timer ??= setTimeout(() => inBackground('notice', offer(suspects)), CONFIRM_MS);
    }),
    { dispose: () => clearTimeout(timer) },
  ];
}
