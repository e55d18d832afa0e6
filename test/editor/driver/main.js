const http = require('node:http');
const path = require('node:path');
const { json } = require('node:stream/consumers');
const vm = require('node:vm');
const vscode = require('vscode');

const MODEL = {
  id: 'offline',
  name: 'Offline',
  family: 'offline',
  version: '1',
  maxInputTokens: 100000,
  maxOutputTokens: 10000,
  isDefault: true,
  isUserSelectable: true,
  capabilities: { toolCalling: true },
};

function answerChats() {
  vscode.chat.createChatParticipant('driver.assistant', (request, context, response) => {
    const [, file] = /^Edit (\S+)$/.exec(request.prompt) ?? [];
    if (file) {
      const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, file);
      response.textEdit(uri, [vscode.TextEdit.insert(new vscode.Position(0, 0), 'edited\n')]);
      response.textEdit(uri, true);
    }
    response.markdown(`Reply ${context.history.length / 2 + 1} to ${request.prompt}`);
    return {};
  });
  vscode.lm.registerLanguageModelChatProvider?.('copilot', {
    provideLanguageModelChatInformation: () => [MODEL],
    provideLanguageModelChatResponse: async () => {},
    provideTokenCount: async () => 1,
  });
}

function compile(source) {
  // The tests' compiler wraps named functions in `__name`.
  return vm.runInThisContext(`(__name, require) => (${source})`)((named) => named, require);
}

async function runForTest(request, response) {
  const { source, argument } = await json(request);
  try {
    response.end(JSON.stringify({ value: await compile(source)(vscode, argument) }));
  } catch (error) {
    response.end(JSON.stringify({ error: String(error?.stack ?? error) }));
  }
}

exports.activate = () => {
  if (process.env.DRIVER_AT_START) globalThis.atStart = compile(process.env.DRIVER_AT_START)(vscode);
  answerChats();
  http
    .createServer((request, response) => void runForTest(request, response))
    .listen(path.join(process.env.DRIVER_SOCKETS, `${process.pid}.sock`));
};
