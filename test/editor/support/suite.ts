import { CodeServer, minorVersion } from './code-server';
import { describeFailure } from './failure';

/** Gives a suite a function that makes editors, each of which is killed after its test. */
export function useEditors({ since = 0, before: until = Infinity } = {}) {
  const editors = [];
  before(function () {
    if (minorVersion() < since || minorVersion() >= until) this.skip();
  });
  afterEach(async function () {
    for (const editor of editors.splice(0)) {
      if (this.currentTest.state === 'failed') console.log(await describeFailure(editor, this.currentTest.title));
      await editor.crash();
    }
  });
  return async (options) => {
    const editor = await CodeServer.create(options);
    editors.push(editor);
    return editor;
  };
}
