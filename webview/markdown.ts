import DOMPurify from 'dompurify';
import highlighter from 'highlight.js/lib/common';
import MarkdownIt from 'markdown-it';
import { element } from './dom';
import { host } from './host';

const WEB_LINK = /^https?:\/\//i;
/** Highlighting takes too long on more. */
const HIGHLIGHTED_CHARACTERS = 50_000;

const markdown = new MarkdownIt({
  html: false,
  highlight: (code, language) =>
    code.length <= HIGHLIGHTED_CHARACTERS && highlighter.getLanguage(language)
      ? highlighter.highlight(code, { language }).value
      : '',
}).disable('image');

// Any other link, such as one that would run a command, stays the text that it was written as.
markdown.validateLink = (target) => WEB_LINK.test(target);

export function renderMarkdown(text: string): HTMLElement {
  // The sanitizer is a second wall, should the parser or the highlighter ever let markup through.
  const safe = DOMPurify.sanitize(markdown.render(text), {
    RETURN_DOM_FRAGMENT: true,
    FORBID_TAGS: ['img', 'style', 'form', 'input', 'svg', 'math'],
    FORBID_ATTR: ['style', 'id'],
    ALLOWED_URI_REGEXP: WEB_LINK,
    ADD_URI_SAFE_ATTR: ['start'],
  });
  const view = element('div', 'markdown', safe ?? '');
  for (const link of view.querySelectorAll('a')) link.title = link.href;
  for (const block of view.querySelectorAll('pre'))
    block.replaceWith(withCopyButton(block.cloneNode(true) as HTMLElement));
  return view;
}

export function withCopyButton(block: HTMLElement): HTMLElement {
  const button = element('button', 'copy secondary', 'Copy');
  button.addEventListener('click', () => {
    host.postMessage({ type: 'copy', text: block.textContent });
    button.textContent = 'Copied';
  });
  button.addEventListener('blur', () => (button.textContent = 'Copy'));
  block.tabIndex = 0;
  return element('div', 'code', block, button);
}
