import { GAP_NOTE, type Part, type Turn } from '../src/model/transcript';
import { element } from './dom';
import { renderMarkdown, withCopyButton } from './markdown';

export function renderTurn({ prompt, at, parts }: Turn, index: number): HTMLElement {
  const view = element('article', 'turn', ...parts.map(renderPart));
  view.dataset.turn = String(index);
  if (prompt === undefined) return view;
  const heading = element('h2', 'who', 'You', ...(at ? [element('time', '', new Date(at).toLocaleString())] : []));
  view.prepend(element('div', 'prompt', heading, element('div', 'words', prompt)));
  return view;
}

export function renderGap(): HTMLElement {
  return element('p', 'gap', GAP_NOTE);
}

function renderPart({ kind, label = '', text }: Part): HTMLElement {
  if (kind === 'markdown') return renderMarkdown(text);
  if (text === '') return element('p', `step ${kind}`, label);
  const body = kind === 'reasoning' ? element('div', 'words', text) : withCopyButton(element('pre', '', text));
  return element('details', `step ${kind}`, element('summary', '', label), body);
}
