import * as vscode from 'vscode';
import { explainState } from '../../model/chat';
import { type Change, leftAlone, type Plan } from '../../model/plan';
import { explainChange, planNotes, tally, VERBS } from '../../model/plan-words';
import { capitalized } from '../../model/wording';
import { withoutIcons } from '../messages';

const ICONS: Readonly<Record<Change['kind'], string>> = {
  list: 'add',
  unlist: 'remove',
  heal: 'tools',
  settle: 'check',
  bring: 'cloud-download',
  mark: 'archive',
};

export interface Option<T> extends vscode.QuickPickItem {
  readonly value: T;
}

function section(label: string, items: readonly vscode.QuickPickItem[]): vscode.QuickPickItem[] {
  return items.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];
}

function line(icon: string, label: string, description?: string): vscode.QuickPickItem {
  return { label: `$(${icon}) ${withoutIcons(label)}`, description: description && withoutIcons(description) };
}

function lineFor(change: Change): vscode.QuickPickItem {
  return line(
    ICONS[change.kind],
    `${capitalized(VERBS[change.kind].todo)}: ${change.title || change.id}`,
    explainChange(change),
  );
}

/** Shows plans chat by chat below the ways to apply them, and returns the one that the user takes. */
export function previewPlans<T>(title: string, plans: readonly Plan[], options: readonly Option<T>[]): Promise<T> {
  const changes = plans.flatMap((plan) => plan.changes);
  const pick = vscode.window.createQuickPick();
  pick.title = `${title}: ${tally(changes, 'todo')}`;
  pick.placeholder = 'Nothing has been changed yet. Every original is kept.';
  pick.ignoreFocusOut = true;
  pick.items = [
    ...options,
    ...section(
      'Good to know',
      plans
        .flatMap((plan) => [...planNotes(plan), ...(plan.obstacle ? [plan.obstacle.message] : [])])
        .map((note) => line('info', note)),
    ),
    ...plans.flatMap((plan) => section(withoutIcons(plan.store.name), plan.changes.map(lineFor))),
    ...section(
      'Left alone',
      plans.flatMap(leftAlone).map((chat) => line('warning', chat.title, explainState(chat))),
    ),
  ];
  return new Promise((resolve, reject) => {
    pick.onDidAccept(() => {
      const option = options.find((one) => one === pick.selectedItems[0]);
      if (!option) return;
      resolve(option.value);
      pick.hide();
    });
    pick.onDidHide(() => {
      reject(new vscode.CancellationError());
      pick.dispose();
    });
    pick.show();
  });
}
