import * as vscode from 'vscode';
import type { Pane, TabPosition } from '../../model/pane';
import { whenFound } from '../waiting';

const { tabGroups } = vscode.window;
const ORDINALS = ['First', 'Second', 'Third', 'Fourth', 'Fifth', 'Sixth', 'Seventh', 'Eighth'];
const TAB_PATIENCE_MS = 3000;

export const MAX_COLUMNS = ORDINALS.length;
const tabEvents = [tabGroups.onDidChangeTabs, tabGroups.onDidChangeTabGroups];

export function allTabs(): vscode.Tab[] {
  return tabGroups.all.flatMap((group) => group.tabs);
}

export function positionOf(tab: vscode.Tab): TabPosition {
  const { group, label, isActive } = tab;
  return {
    column: group.viewColumn,
    index: group.tabs.indexOf(tab),
    label,
    inFront: isActive,
    active: isActive && group.isActive,
  };
}

export function whenTab(find: () => vscode.Tab | undefined): Promise<vscode.Tab | undefined> {
  return whenFound(find, tabEvents, TAB_PATIENCE_MS);
}

async function focusColumn(column: number): Promise<void> {
  await vscode.commands.executeCommand(
    `workbench.action.focus${ORDINALS[Math.min(column, MAX_COLUMNS) - 1]}EditorGroup`,
  );
}

export async function focusTab(tab: vscode.Tab): Promise<void> {
  const { column, index } = positionOf(tab);
  await focusColumn(column);
  await vscode.commands.executeCommand('workbench.action.openEditorAtIndex', index);
}

/** A tab opens in the column that it names only if the columns before it exist. */
export async function ensureColumns(wanted: number): Promise<void> {
  for (let columns = tabGroups.all.length; columns < Math.min(wanted, MAX_COLUMNS); columns++) {
    await vscode.commands.executeCommand('workbench.action.focusLastEditorGroup');
    await vscode.commands.executeCommand('workbench.action.newGroupRight');
  }
}

export async function closeEmptyGroups(): Promise<void> {
  const empty = tabGroups.all.filter((group) => group.tabs.length === 0);
  const spare = empty.length === tabGroups.all.length ? empty.slice(1) : empty;
  if (spare.length > 0) await tabGroups.close(spare, true);
}

export async function closeTabs(tabs: readonly vscode.Tab[]): Promise<void> {
  await tabGroups.close(tabs, true);
  await closeEmptyGroups();
}

/** Waits for the editor to report the labels that these panes' tabs have been given. */
export async function whenTabsSettle(panes: () => readonly Pane[]): Promise<void> {
  const isReported = ({ tab }: Pane) => !tab || allTabs().some(({ label }) => label === tab.label);
  await whenFound(() => panes().every(isReported) || undefined, tabEvents, TAB_PATIENCE_MS);
}

/** The tabs that are in front, to be put there again after other tabs have been opened over them. */
export function frontTabs(): TabPosition[] {
  return allTabs()
    .filter((tab) => tab.isActive)
    .map(positionOf);
}

/** Gives tabs, known by their label, their order within their group, their place in front and the focus. */
export async function arrange(moved: readonly TabPosition[], formerlyInFront: readonly TabPosition[]): Promise<void> {
  const tabAt = ({ label, column }: TabPosition) => {
    const tabs = allTabs().filter((tab) => tab.label === label);
    return tabs.find(({ group }) => group.viewColumn === column) ?? tabs[0];
  };
  for (const wanted of moved.toSorted((a, b) => a.index - b.index)) {
    const tab = tabAt(wanted);
    if (!tab || positionOf(tab).index === Math.min(wanted.index, tab.group.tabs.length - 1)) continue;
    await focusTab(tab);
    await vscode.commands.executeCommand('moveActiveEditor', { to: 'position', by: 'tab', value: wanted.index + 1 });
  }

  const inFront = [...formerlyInFront, ...moved.filter((position) => position.inFront)];
  const byGroup = new Map(
    inFront.flatMap((position) => tabAt(position) ?? []).map((tab) => [tab.group.viewColumn, tab]),
  );
  for (const tab of byGroup.values()) if (!tab.isActive) await focusTab(tab);
  const active = inFront.findLast((position) => position.active);
  const tab = active && tabAt(active);
  if (tab && !positionOf(tab).active) await focusTab(tab);
}
