import type { ChatRef } from '../src/model/chat';
import type { ToPage } from '../src/model/reader-protocol';
import { byId } from './dom';
import { Finder } from './finder';
import { host } from './host';
import { TurnList } from './turn-list';

const SCROLL_PAUSE_MS = 120;

const scroller = byId('turns');
let list: TurnList | undefined;
let ref: ChatRef | undefined;
let scrollTimer: number | undefined;
const finder = new Finder(() => list);

function showNote(text: string | undefined): void {
  byId('note').textContent = text ?? '';
  byId('note').hidden = text === undefined;
}

async function showChat(chat: Extract<ToPage, { type: 'chat' }>): Promise<void> {
  ref = chat.ref;
  host.setState({ ref, position: chat.position });
  byId('title').textContent = chat.title;
  byId('reopen').hidden = !chat.canReopen;
  showNote(chat.note ?? (chat.length === 0 ? 'This chat has no turns.' : undefined));
  list?.dispose();
  list = new TurnList(scroller, chat.length, chat.gaps, () => finder.mark());
  if (document.hasFocus()) scroller.focus();
  await list.goTo(chat.position);
  if (chat.find) finder.ask(chat.find);
}

function savePosition(): void {
  const position = list?.position;
  if (!ref || !position) return;
  host.setState({ ref, position });
  host.postMessage({ type: 'moved', position });
}

function savePositionSoon(): void {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(savePosition, SCROLL_PAUSE_MS);
}

window.addEventListener('message', ({ data: message }: MessageEvent<ToPage>) => {
  if (message.type === 'chat') void showChat(message);
  if (message.type === 'found') void finder.show(message.query, message.turns);
  if (message.type === 'failed') showNote(message.message);
  if (message.type !== 'turns') return;
  list?.fill(message.from, message.turns);
  savePositionSoon();
});
window.addEventListener('focus', () => document.activeElement === document.body && scroller.focus());
scroller.addEventListener('scroll', savePositionSoon);
byId('reopen').addEventListener('click', () => host.postMessage({ type: 'reopen' }));
host.postMessage({ type: 'ready' });
