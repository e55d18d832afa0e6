import * as vscode from 'vscode';
import { ROO_FLAVOURS, type RooId } from '../../model/roo-flavours';
import { allTabs } from '../panes/layout';

export function tabViewType(id: RooId): string {
  return `${ROO_FLAVOURS[id].prefix}.TabPanelProvider`;
}

export function rooTabs(id: RooId): vscode.Tab[] {
  return allTabs().filter(
    ({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(`-${tabViewType(id)}`),
  );
}
