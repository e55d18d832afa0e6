import * as vscode from 'vscode';
import { isLost } from '../../model/chat';
import { count } from '../../model/wording';
import type { Listing } from '../engine/listing';
import { isRooRemote } from '../roo/connections';
import type { Services } from '../services';
import { buildTree, type TreeContents, type TreeNode } from './nodes';
import { rowOf, tooltipOf } from './rows';

const VIEW_ID = 'chatRescue.sessions';
const ROO_IS_REMOTE = 'Roo Code runs on the remote machine in this window, so its tasks and panes are not shown.';

/** The Explorer's "Chat Sessions". */
export class ChatTree implements vscode.TreeDataProvider<TreeNode> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: vscode.TreeView<TreeNode>;

  constructor(private readonly services: Services) {
    const { context, list, tracker } = services;
    this.view = vscode.window.createTreeView(VIEW_ID, { treeDataProvider: this, canSelectMany: true });
    context.subscriptions.push(
      this.view,
      this.changed,
      list.onDidChange((listing) => this.show(listing)),
      tracker.onDidChange(() => this.changed.fire()),
      services.pins.onDidChange(() => this.changed.fire()),
      // Ages are redrawn when someone looks, not by a timer.
      this.view.onDidChangeVisibility(({ visible }) => visible && this.changed.fire()),
      vscode.window.onDidChangeWindowState(({ active }) => active && this.changed.fire()),
    );
  }

  async getChildren(node?: TreeNode): Promise<TreeNode[]> {
    if (node) return [...node.children];
    const { list, tracker, pins } = this.services;
    return buildTree(
      { ...(list.listing ?? (await this.firstRows())), panes: tracker.panes, pinnedIds: pins.ids },
      Date.now(),
    );
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    return rowOf(node);
  }

  resolveTreeItem(item: vscode.TreeItem, node: TreeNode): vscode.TreeItem {
    return node.type === 'chat' && !node.imports ? Object.assign(item, { tooltip: tooltipOf(node.chat) }) : item;
  }

  /** With nothing to show yet, the view keeps showing progress rather than claim that there are no chats. */
  private async firstRows(): Promise<Omit<TreeContents, 'panes' | 'pinnedIds'>> {
    const { list, engine } = this.services;
    const chats = await engine.glance();
    if (list.listing || chats.length === 0) return list.current();
    this.view.description = 'reading…';
    return { chats, deleted: [], earlier: [], transcripts: [] };
  }

  private show({ chats, problems }: Listing): void {
    const lost = chats.filter(isLost).length;
    this.view.badge = lost > 0 ? { value: lost, tooltip: count(lost, 'lost chat') } : undefined;
    this.view.description = lost > 0 ? `${lost} lost` : undefined;
    this.view.message = [...problems, ...(isRooRemote() ? [ROO_IS_REMOTE] : [])].join('\n') || undefined;
    this.changed.fire();
  }
}
