import path from 'node:path';
import { CodeServer, minorVersion } from './code-server';

/** Gives a suite a function that makes editors, each of which is killed after its test. */
export function useEditors({ since = 0, before: until = Infinity } = {}) {
  const editors = [];
  before(function () {
    if (minorVersion() < since || minorVersion() >= until) this.skip();
  });
  afterEach(async function () {
    for (const editor of editors.splice(0)) {
      if (this.currentTest.state === 'failed' && process.env.SCREENSHOTS) {
        const name = `${this.currentTest.title.replace(/\W+/g, '-').slice(0, 40)}.png`;
        await editor.browser
          ?.pages()
          .at(-1)
          ?.screenshot({ path: path.join(process.env.SCREENSHOTS, name) });
      }
      await editor.crash();
    }
  });
  return async (options) => {
    const editor = await CodeServer.create(options);
    editors.push(editor);
    return editor;
  };
}
