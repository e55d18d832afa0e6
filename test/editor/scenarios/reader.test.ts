import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { chatLog, first, idOf, lines, set, START, turn } from '../../support/chats';
import { readFiles, writeFiles } from '../../support/files';
import { eventually } from '../../support/wait';
import { useEditors } from '../support/suite';

const QUIET = { settings: { 'chatRescue.offerRepair': false } };

const topTurn = (frame) =>
  frame.evaluate(`(() => {
    const { top } = document.getElementById('turns').getBoundingClientRect();
    const view = [...document.querySelectorAll('.turn')].find((one) => one.getBoundingClientRect().bottom > top + 1);
    return [Number(view.dataset.turn), top - view.getBoundingClientRect().top];
  })()`);

describe('The reader', () => {
  const newEditor = useEditors({ since: 109 });

  it('shows hostile text as text, and makes no request', async () => {
    const requests = [];
    const server = http
      .createServer((request, response) => response.end(String(requests.push(request.url))))
      .listen(0, '127.0.0.1');
    await once(server, 'listening');
    try {
      const url = `http://127.0.0.1:${server.address().port}`;
      const hostile = [
        `<script>fetch('${url}/script')</script>`,
        `<img src="${url}/tag" onerror="document.title='run'">`,
        `![picture](${url}/image.png)`,
        '[run](command:workbench.action.quit) [js](javascript:alert(1)) <vscode://x/y>',
        `<iframe src="${url}/frame"></iframe><link rel="stylesheet" href="${url}/style">`,
        '```html"><script>alert(1)</script>\n<b>code</b>\n```',
      ].join('\n\n');
      const response = [
        { value: hostile, isTrusted: true, supportHtml: true },
        { kind: 'fromTheFuture', payload: hostile },
        { kind: 'toolInvocationSerialized', invocationMessage: hostile },
      ];
      const editor = await newEditor(QUIET);
      const torn = '{"kind":2,"k":["requests"],"v":[{"requestId":"x';
      writeFiles(editor.chatFolder(), {
        [`${idOf(1)}.jsonl`]: lines(first(idOf(1), [turn(`Hostile\n${hostile}`, START, { response })])) + torn,
      });
      const before = readFiles(editor.chatFolder());
      const window = await editor.open();
      await window.showTree();
      await window.row('Hostile').click();

      const frame = await window.expectInWebview('fromTheFuture');
      const shown = await frame.locator('.markdown').innerText();
      for (const piece of ['<script>fetch(', '<img src=', '[run](command:workbench.action.quit)', '<iframe'])
        assert.ok(shown.includes(piece), piece);
      assert.equal(await frame.locator('main :is(script, img, iframe, link, b)').count(), 0);
      assert.deepEqual(await frame.locator('main a').evaluateAll((links) => links.map(({ href }) => href)), [
        `${url}/image.png`,
      ]);
      assert.equal(
        await frame.evaluate(`fetch('${url}/fetch', { mode: 'no-cors' }).then(() => 'sent', () => 'blocked')`),
        'blocked',
      );
      await frame.getByText('Part of the chat is missing here').waitFor();
      assert.deepEqual([requests, readFiles(editor.chatFolder())], [[], before]);
    } finally {
      server.close();
    }
  });

  it('loads turns as needed, finds those not loaded, is reached by search, and comes back in place after a kill', async () => {
    const editor = await newEditor(QUIET);
    const prompts = Array.from({ length: 3000 }, (_, n) => (n === 2500 ? 'Die STRASSE nach Köln' : `Question ${n}`));
    writeFiles(editor.chatFolder(), { [`${idOf(1)}.jsonl`]: chatLog(idOf(1), prompts) });
    let window = await editor.open();
    await window.start('chatRescue.search');
    await window.page.getByPlaceholder('Words from a title').fill('question 1234');
    await window.choose('Question 1234');
    let frame = await window.expectInWebview('Answer to Question 1234');
    await frame.getByText('1 of 1 turn').waitFor();
    assert.equal((await topTurn(frame))[0], 1234);
    assert.ok((await frame.locator('.turn').count()) < 100);

    await frame.getByLabel('Find in chat').fill('straße');
    await eventually(async () => assert.equal((await topTurn(frame))[0], 2500));
    await window.page.keyboard.press('Escape');
    await window.page.keyboard.press('PageDown');
    const position = await eventually(async () => {
      const [turn, offset] = await topTurn(frame);
      const stored = await editor.inStateStore(`store.get('chat-rescue.chat-rescue')`);
      assert.ok(turn > 2500 && stored.includes(JSON.stringify({ turn, offset })));
      return [turn, offset];
    });
    await editor.whenLayoutIsSaved('chatRescue.reader');
    await editor.crash();
    window = await editor.open();
    frame = await window.expectInWebview(`Answer to Question ${position[0]}`);
    await eventually(async () => assert.deepEqual(await topTurn(frame), position));
  });

  it('keeps a pinned chat on top, exports JSON that the editor imports, and copies an id and code', async () => {
    const editor = await newEditor(QUIET);
    const code = [{ value: '```js\nlet a = 1;\n```' }];
    writeFiles(editor.chatFolder(), {
      [`${idOf(1)}.jsonl`]: chatLog(idOf(1), ['To export', 'And this']) + lines(set(['requests', 0, 'response'], code)),
    });
    const window = await editor.open();
    await window.showTree();
    await window.rightClick('To export', 'Pin chat');
    await eventually(async () => assert.equal((await window.rows())[0], 'Pinned, 1 chat'));

    await window.rightClick('To export', 'Export chats');
    await window.choose('Markdown and JSON');
    await window.pickPath(`${editor.project}/`, 'Export here');
    await window.notification('Wrote 2 files').waitFor();
    const exported = path.join(editor.project, 'To export 00000001');
    assert.match(fs.readFileSync(`${exported}.md`, 'utf8'), /Answer to And this/);
    await window.start('workbench.action.chat.import');
    await window.pickPath(`${exported}.json`, 'OK');
    await window.expectPrompts(['To export', 'And this']);

    await window.closeTabs();
    await window.row('Open panes').waitFor({ state: 'hidden' });
    await editor.browser.grantPermissions(['clipboard-read', 'clipboard-write']);
    const expectCopied = (text) =>
      eventually(async () => assert.equal(await window.run((vscode) => vscode.env.clipboard.readText()), text));
    await window.rightClick('To export', 'Copy chat id');
    await expectCopied(idOf(1));
    await window.row('To export').click();
    await (await window.expectInWebview('Answer to And this')).getByRole('button', { name: 'Copy' }).click();
    await expectCopied('let a = 1;\n');
  });
});
