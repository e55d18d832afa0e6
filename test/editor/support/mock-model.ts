import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';

/** An OpenAI-style model on the loopback address. It delegates when told to, and otherwise finishes the task. */
export class MockModel {
  requests = 0;

  static async start() {
    const model = new MockModel();
    model.server = http
      .createServer((request, response) => void model.answer(request, response))
      .listen(0, '127.0.0.1');
    await once(model.server, 'listening');
    model.url = `http://127.0.0.1:${model.server.address().port}/v1`;
    return model;
  }

  async answer(request, response) {
    if (!request.url.endsWith('/chat/completions')) return void response.end('{"data":[]}');
    const { messages, stream } = await json(request);
    const result = `Model answer ${++this.requests}`;
    if (!stream) return void response.end(JSON.stringify({ result }));

    const sinceLastAnswer = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    const call = JSON.stringify(sinceLastAnswer).includes('Please delegate')
      ? { name: 'new_task', arguments: JSON.stringify({ mode: 'code', message: 'A subtask' }) }
      : { name: 'attempt_completion', arguments: JSON.stringify({ result }) };
    const chunks = [
      {
        choices: [
          {
            index: 0,
            delta: { tool_calls: [{ index: 0, id: `call_mock${this.requests}`, type: 'function', function: call }] },
          },
        ],
      },
      {
        choices: [{ index: 0, delta: {}, finish_reason: 'tool_calls' }],
        usage: { prompt_tokens: 10, completion_tokens: 2 },
      },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('')}data: [DONE]\n\n`);
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }
}
