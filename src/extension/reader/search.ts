import * as vscode from 'vscode';
import type { Hit } from '../../model/search';
import { age } from '../../model/time';
import { count } from '../../model/wording';
import { reportingErrors } from '../commands/register';
import { log } from '../log';
import { withoutIcons } from '../messages';
import type { Services } from '../services';
import { lookOf } from '../tree/rows';

const TYPING_PAUSE_MS = 80;

interface HitPick extends vscode.QuickPickItem {
  readonly hit: Hit;
}

/** Searches as the user types, and opens the reader at the turn that they choose. */
export function searchChats({ engine, readers }: Services, startsEverywhere: boolean): void {
  const pick = vscode.window.createQuickPick<HitPick>();
  let everywhere = startsEverywhere;
  let timer: NodeJS.Timeout | undefined;

  const showScope = (found = '') => {
    pick.title = `Search chats in ${everywhere ? 'all workspaces' : 'this workspace'}${found}`;
    pick.buttons = [
      {
        iconPath: new vscode.ThemeIcon(everywhere ? 'folder' : 'globe'),
        tooltip: `Search ${everywhere ? 'only this workspace' : 'all workspaces'}`,
      },
    ];
  };
  const run = async () => {
    pick.busy = true;
    const result = await engine.search(pick.value, everywhere);
    if (!result) return;
    for (const { id, message } of result.failures) log.warn(`search ${id}: ${message}`);
    const unread = result.failures.length > 0 ? `, ${result.failures.length} unreadable` : '';
    showScope(pick.value.trim() ? `: ${count(result.total, 'chat')}${unread}` : '');
    pick.busy = false;
    pick.items = result.hits.map((hit) => ({
      hit,
      alwaysShow: true,
      label: withoutIcons(hit.chat.title),
      iconPath: new vscode.ThemeIcon(lookOf(hit.chat).icon),
      description: withoutIcons(
        `${result.places[hit.chat.workspaceId]} · ${age(hit.chat.lastMessageDate, Date.now())}`,
      ),
      detail: withoutIcons(hit.snippet),
    }));
  };
  const runSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(() => void reportingErrors('search', run), TYPING_PAUSE_MS);
  };

  pick.placeholder = 'Words from a title, a prompt or an answer';
  pick.matchOnDetail = true;
  pick.onDidChangeValue(runSoon);
  pick.onDidTriggerButton(() => {
    everywhere = !everywhere;
    showScope();
    runSoon();
  });
  pick.onDidAccept(() => {
    const hit = pick.selectedItems[0]?.hit;
    if (!hit) return;
    readers.open(hit.chat, { turn: hit.turn, find: pick.value.trim() });
    pick.hide();
  });
  pick.onDidHide(() => {
    clearTimeout(timer);
    pick.dispose();
  });
  showScope();
  pick.show();
}
