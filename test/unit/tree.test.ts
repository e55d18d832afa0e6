import assert from 'node:assert/strict';
import { buildTree } from '../../src/extension/tree/nodes';
import { DAY } from '../../src/model/time';

const NOW = new Date(2026, 5, 10, 12).getTime();
const chat = (id, more = {}) => ({
  id,
  source: 'roo',
  workspaceId: 'roo',
  state: 'listed',
  lastMessageDate: NOW,
  ...more,
});
const outline = (nodes) =>
  nodes.map((node) =>
    node.children.length > 0 ? { [node.label ?? node.chat.id]: outline(node.children) } : node.chat.id,
  );
const treeOf = (chats, more) =>
  outline(
    buildTree({ chats, deleted: [], earlier: [], transcripts: [], panes: [], pinnedIds: new Set(), ...more }, NOW),
  );

describe('The tree', () => {
  it('has pinned chats, then those that need attention, then open panes, then days, then deleted chats', () => {
    const chats = [
      chat('new'),
      chat('old', { lastMessageDate: NOW - DAY }),
      chat('lost', { state: 'unlisted' }),
      chat('capped', { state: 'over-cap' }),
    ];
    const more = { pinnedIds: new Set(['capped']), panes: [{ source: 'roo', chatId: 'old' }], deleted: [chat('gone')] };
    assert.deepEqual(treeOf(chats, more), [
      { Pinned: ['capped'] },
      { 'Needs attention': ['lost'] },
      { 'Open panes': ['old'] },
      { Today: ['new'] },
      { Yesterday: ['old'] },
      { 'Recently deleted': ['gone'] },
    ]);
  });

  it('shows every task once, whether its parent is there, is missing or is its own subtask', () => {
    const chats = [
      chat('child', { parentId: 'parent' }),
      chat('parent'),
      chat('stray', { parentId: 'gone' }),
      chat('a', { parentId: 'b' }),
      chat('b', { parentId: 'a' }),
    ];
    assert.deepEqual(treeOf(chats), [{ Today: [{ parent: ['child'] }, 'stray', { a: ['b'] }] }]);
  });
});
