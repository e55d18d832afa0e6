import { type Part, plainly, type Transcript } from '../../model/transcript';
import { asFields, asText, parseJson } from '../../model/values';
import { isFromUser, isResumePrompt, type Message, textOf } from './messages';

const SAID = ['say:text', 'say:completion_result', 'say:subtask_result', 'ask:followup'];
const BOOKKEEPING = ['say:api_req_started', 'say:api_req_finished', 'say:checkpoint_saved'];
const EDITING_TOOLS = /^(?:editedExistingFile|appliedDiff|newFileCreated|searchAndReplace|insertContent)$/;

const FOLDED: Readonly<Record<string, Pick<Part, 'kind' | 'label'>>> = {
  'say:reasoning': { kind: 'reasoning', label: 'Reasoning' },
  'ask:command': { kind: 'tool', label: 'Command' },
  'say:command_output': { kind: 'tool', label: 'Command output' },
  'ask:use_mcp_server': { kind: 'tool', label: 'MCP request' },
  'say:mcp_server_response': { kind: 'tool', label: 'MCP response' },
  'say:condense_context': { kind: 'tool', label: 'Context condensed' },
  'say:error': { kind: 'error', label: 'Error' },
};

/** One prompt can set off thousands of messages, so each request to the model starts a turn of its own. */
export function taskTranscript(messages: readonly Message[], lostAfter: number | undefined): Transcript {
  const isStart = (message: Message, index: number) =>
    isFromUser(message, index) ||
    (message.kind === 'say:api_req_started' && !isFromUser(messages[index - 1]!, index - 1));
  const starts = messages.flatMap((message, index) => (isStart(message, index) ? [index] : []));
  return {
    length: starts.length,
    gaps: lostAfter === undefined ? [] : [starts.filter((start) => messages[start]!.ts <= lostAfter).length],
    turn(index, saidOnly) {
      const start = starts[index] ?? messages.length;
      const [first, ...rest] = messages.slice(start, starts[index + 1]);
      const prompt = first && isFromUser(first, start) ? textOf(first) : undefined;
      return {
        prompt,
        at: first?.ts,
        parts: rest.filter(({ kind }) => !saidOnly || SAID.includes(kind)).flatMap(partsOf),
      };
    },
  };
}

function partsOf(message: Message): Part[] {
  const { kind } = message;
  if (BOOKKEEPING.includes(kind) || isResumePrompt(message)) return [];
  const text = textOf(message);
  if (text === '' && kind.startsWith('ask:')) return [];
  if (kind === 'ask:followup') return [{ kind: 'markdown', text: asText(asFields(parseJson(text)).question) ?? text }];
  if (SAID.includes(kind)) return text === '' ? [] : [{ kind: 'markdown', text }];
  if (kind !== 'ask:tool' && kind !== 'say:tool') return [{ kind: 'unknown', label: kind, ...FOLDED[kind], text }];

  const { tool, path, diff, content, ...rest } = asFields(parseJson(text));
  const name = asText(tool) ?? 'Tool';
  const isEdit = EDITING_TOOLS.test(name);
  return [
    {
      kind: isEdit ? 'edit' : 'tool',
      label: `${name} ${asText(path) ?? ''}`.trim(),
      text: tool ? plainly(isEdit ? (diff ?? content) : { content, ...rest }) : text,
    },
  ];
}
