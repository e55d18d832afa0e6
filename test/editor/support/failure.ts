import fs from 'node:fs';
import path from 'node:path';

const ON_SCREEN =
  '.notification-toast, .monaco-dialog-box, .quick-input-widget, .tab, .tree-explorer-viewlet-tree-view';

async function describePage(page, title) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({
      path: path.join(process.env.SCREENSHOTS, `${title.replace(/\W+/g, '-').slice(0, 40)}.png`),
    });
  const texts = await page.locator(ON_SCREEN).filter({ visible: true }).allInnerTexts();
  const pages = await Promise.all(
    page
      .frames()
      .filter((frame) => frame.url().includes('/fake.html') || frame.name().endsWith('-frame'))
      .map((frame) => frame.locator('body').innerText({ timeout: 1000 }).catch(String)),
  );
  const oneLine = (text) =>
    text
      .trim()
      .replace(/\s*\n\s*/g, ' | ')
      .slice(0, 600);
  return [...texts.map((text) => `On screen: ${oneLine(text)}`), ...pages.map((text) => `Frame: ${oneLine(text)}`)];
}

function extensionLogs({ userData }) {
  return fs
    .readdirSync(userData, { recursive: true })
    .filter((name) => name.endsWith('Chat Rescue.log'))
    .flatMap((name) => fs.readFileSync(path.join(userData, name), 'utf8').split('\n').filter(Boolean));
}

/** What a failed test's window showed and what the extension logged, which is all that a CI run leaves behind. */
export async function describeFailure(editor, title) {
  const page = editor.browser?.pages().at(-1);
  const screen = page ? await describePage(page, title).catch((error) => [error.message]) : [];
  return [`After “${title}” failed:`, ...screen, ...editor.failedRequests.slice(-10), ...extensionLogs(editor)].join(
    '\n  ',
  );
}
