import { type Part, plainly, type Turn } from '../../model/transcript';
import { asFields, asList, asNumber, asText, type Fields } from '../../model/values';
import { fieldsOf, itemsOf, type JsonNode, type JsonObject, valueOf } from '../json/tree';
import { promptOf } from './turn';

/** Markers for VS Code's own view, which show the user nothing. */
const BOOKKEEPING: ReadonlySet<unknown> = new Set([
  'undoStop',
  'prepareToolInvocation',
  'mcpServersStarting',
  'codeblockUri',
]);
const SAID: ReadonlySet<unknown> = new Set([undefined, 'markdownContent', 'markdownVuln', 'inlineReference']);
/** VS Code wraps each edit in a code block that holds nothing else. */
const EMPTY_CODE_BLOCK = /^\s*`{3,}\w*\s*$/;

export function readTurn(turn: JsonObject, saidOnly = false): Turn {
  const response = turn.get('response');
  const parts: Part[] = [];
  let isInEdit = false;
  for (const node of itemsOf(response) ?? [response]) {
    const fields = fieldsOf(node);
    const kind = valueOf(fields?.get('kind'));
    if (kind === 'codeblockUri' && valueOf(fields?.get('isEdit'))) isInEdit = dropOpeningFence(parts);
    if (BOOKKEEPING.has(kind) || (saidOnly && !SAID.has(kind))) continue;
    const part = partOf(valueOf(node));
    if (part.kind === 'markdown' && isInEdit) {
      isInEdit = false;
      if (EMPTY_CODE_BLOCK.test(part.text)) continue;
    }
    append(parts, part);
  }
  const error = saidOnly ? undefined : errorOf(turn.get('result'));
  return {
    prompt: promptOf(turn),
    at: asNumber(valueOf(turn.get('timestamp'))),
    parts: error ? [...parts, error] : parts,
  };
}

function dropOpeningFence(parts: Part[]): boolean {
  const last = parts.at(-1);
  const text = last?.kind === 'markdown' ? last.text.replace(/(?:^|\n)`{3,}\w*\n$/, '') : undefined;
  if (text === undefined || text === last?.text) return false;
  parts.splice(-1, 1, ...(text.trim() ? [{ kind: 'markdown' as const, text }] : []));
  return true;
}

/** An answer is stored in the pieces in which it was streamed, and a piece can end in the middle of a sentence. */
function append(parts: Part[], part: Part): void {
  const last = parts.at(-1);
  if (part.kind === 'markdown' && last?.kind === 'markdown')
    parts[parts.length - 1] = { ...last, text: last.text + part.text };
  else if (part.text !== '' || (part.kind !== 'markdown' && part.kind !== 'reasoning')) parts.push(part);
}

function errorOf(result: JsonNode | undefined): Part | undefined {
  const message = asText(asFields(valueOf(fieldsOf(result)?.get('errorDetails'))).message);
  return message ? { kind: 'error', label: message, text: '' } : undefined;
}

function markdownOf(value: unknown): string {
  return asText(value) ?? asText(asFields(value).value) ?? '';
}

function nameOf(reference: unknown): string {
  const { name, path, uri, location } = asFields(reference);
  return asText(name) ?? asText(path)?.split('/').at(-1) ?? (uri || location ? nameOf(uri ?? location) : '');
}

/** Labels are one plain line, and VS Code leaves a link's text empty for its view to fill in. */
function labelOf(message: unknown): string {
  const fileName = (target: string) =>
    target
      .replace(/[#?].*/, '')
      .split('/')
      .at(-1) ?? '';
  return markdownOf(message).replace(
    /\[([^\]\n]{0,500})\]\(([^)\s]{0,2000})\)/g,
    (_, text: string, target: string) => text || fileName(target),
  );
}

function partOf(value: unknown): Part {
  const part = asFields(value);
  switch (part.kind) {
    case undefined:
      return typeof value === 'string' || value === undefined || value === null || typeof part.value === 'string'
        ? { kind: 'markdown', text: markdownOf(value) }
        : { kind: 'unknown', label: 'Unknown part', text: plainly(value) };
    case 'markdownContent':
    case 'markdownVuln':
      return { kind: 'markdown', text: markdownOf(part.content) };
    case 'inlineReference':
      return { kind: 'markdown', text: `\`${asText(part.name) ?? nameOf(part.inlineReference)}\`` };
    case 'thinking':
      return { kind: 'reasoning', label: 'Reasoning', text: [part.value].flat().map(markdownOf).join('') };
    case 'toolInvocationSerialized':
      return toolOf(part);
    case 'progressTaskSerialized':
    case 'progressMessage':
      return { kind: 'tool', label: labelOf(part.content), text: '' };
    case 'warning':
      return { kind: 'error', label: labelOf(part.content), text: '' };
    case 'textEditGroup':
      return {
        kind: 'edit',
        label: `Edited ${nameOf(part.uri)}`,
        text: asList(part.edits)
          .flat()
          .flatMap((edit) => asText(asFields(edit).text) ?? [])
          .join('\n'),
      };
    default:
      return { kind: 'unknown', label: plainly(part.kind), text: plainly(value) };
  }
}

function toolOf(part: Fields): Part {
  const { input, output } = asFields(part.resultDetails);
  const outputs = asList(output).map((item) => (asFields(item).isText ? asFields(item).value : item));
  const details = input === undefined ? [part.toolSpecificData, part.resultDetails] : [input, ...outputs];
  return {
    kind: 'tool',
    label: labelOf(part.pastTenseMessage) || labelOf(part.invocationMessage) || (asText(part.toolId) ?? 'Tool'),
    text: details.map(plainly).filter(Boolean).join('\n\n'),
  };
}
