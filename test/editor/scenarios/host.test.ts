import assert from 'node:assert/strict';
import { ROOT } from '../../support/files';
import { buildHostSuite } from '../support/host-suite';
import { useEditors } from '../support/suite';

describe('The tests that run in the extension host', () => {
  // A released 1.151 takes no tests from its address.
  const newEditor = useEditors({ before: 151 });

  it('pass', async () => {
    const editor = await (await newEditor()).start();
    const remote = (file) => `vscode-remote://127.0.0.1:${editor.port}${file}`;
    const payload = [
      ['extensionDevelopmentPath', remote(ROOT)],
      ['extensionTestsPath', remote(buildHostSuite())],
    ];
    const page = await editor.browser.newPage();
    const logged = [];
    const exitCode = new Promise((resolve) => void page.exposeFunction('codeAutomationExit', resolve));
    await page.exposeFunction('codeAutomationLog', (_, args) => logged.push(args.join(' ')));
    await page.goto(
      `${editor.origin}/?folder=${editor.project}&payload=${encodeURIComponent(JSON.stringify(payload))}`,
    );
    assert.equal(await exitCode, 0, logged.slice(-30).join('\n'));
  });
});
