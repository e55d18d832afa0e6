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
    response.markdown(`Reply ${context.history.length / 2 + 1} to ${request.prompt}`);
    return {};
  });
  vscode.lm.registerLanguageModelChatProvider?.('copilot', {
    provideLanguageModelChatInformation: () => [MODEL],
    provideLanguageModelChatResponse: async () => {},
    provideTokenCount: async () => 1,
  });
}

async function runForTest(request, response) {
  const { source, argument } = await json(request);
  try {
    // The tests' compiler wraps named functions in `__name`.
    const run = vm.runInThisContext(`(__name, require) => (${source})`)((named) => named, require);
    response.end(JSON.stringify({ value: await run(vscode, argument) }));
  } catch (error) {
    response.end(JSON.stringify({ error: String(error?.stack ?? error) }));
  }
}

exports.activate = () => {
  answerChats();
  http
    .createServer((request, response) => void runForTest(request, response))
    .listen(path.join(process.env.DRIVER_SOCKETS, `${process.pid}.sock`));
};
