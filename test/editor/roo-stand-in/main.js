const { EventEmitter } = require('node:events');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');
const { History, readJson, writeJson } = require('./history');

const LOADING_MS = 60;
const PAGE = `<pre></pre><script>
  addEventListener('message', ({ data }) => (document.querySelector('pre').textContent = data));
  acquireVsCodeApi().postMessage('launched');
</script>`;

class Task {
  clineMessages = [];
  isInitialized = false;

  constructor(provider, taskId) {
    this.provider = provider;
    this.taskId = taskId;
    this.file = path.join(provider.taskHistoryStore.folder, taskId, 'ui_messages.json');
  }

  /** Goes on after the open has been answered, and saves whatever it managed to read. */
  async load() {
    await sleep(LOADING_MS);
    if (this.provider.task !== this) return;
    this.clineMessages = readJson(this.file, []).filter(({ ask }) => !ask?.startsWith('resume_'));
    this.isInitialized = true;
    this.add({ type: 'ask', ask: 'resume_task' });
  }

  add(message) {
    this.clineMessages.push({ ts: Math.max(Date.now(), (this.clineMessages.at(-1)?.ts ?? 0) + 1), ...message });
    this.save();
    this.provider.render();
  }

  save() {
    writeJson(this.file, this.clineMessages);
    this.provider.taskHistoryStore.save({
      id: this.taskId,
      task: this.clineMessages[0]?.text ?? 'Task #1 (Incomplete)',
    });
  }

  handleWebviewAskResponse(_response, text) {
    this.add({ type: 'say', say: 'user_feedback', text });
    this.provider.emit('taskActive');
    const request = { method: 'POST', body: JSON.stringify({ messages: [{ role: 'user', content: text }] }) };
    void fetch(`${this.provider.contextProxy.values.openAiBaseUrl}/chat/completions`, request)
      .then((response) => response.json())
      .then(({ result }) => {
        this.add({ type: 'say', say: 'completion_result', text: result });
        this.add({ type: 'ask', ask: 'completion_result', text: '' });
      })
      .catch((error) => this.add({ type: 'say', say: 'error', text: `${error} (${error.cause})` }));
  }
}

class Provider extends EventEmitter {
  static activeInstances = new Set();
  viewLaunched = false;

  constructor(context, outputChannel, renderContext, contextProxy) {
    super();
    Object.assign(this, { context, outputChannel, renderContext, contextProxy });
    const base =
      vscode.workspace.getConfiguration('roo-cline').get('customStoragePath') || context.globalStorageUri.fsPath;
    this.taskHistoryStore = new History(path.join(base, 'tasks'));
    Provider.activeInstances.add(this);
  }

  getCurrentTask() {
    return this.task;
  }

  async resolveWebviewView(view) {
    this.view = view;
    view.webview.options = { enableScripts: true };
    view.webview.html = PAGE;
    view.webview.onDidReceiveMessage(() => {
      this.viewLaunched = true;
      this.render();
    });
    view.onDidDispose(() => {
      this.view = undefined;
      if (this.renderContext !== 'editor') return;
      this.dropTask();
      Provider.activeInstances.delete(this);
    });
  }

  async showTaskWithId(id) {
    if (this.task?.taskId === id) return;
    const item = this.taskHistoryStore.get(id);
    if (!item) throw new Error('Task not found');
    this.dropTask();
    await this.contextProxy.setValue('mode', item.mode);
    this.task = new Task(this, id);
    this.emit('taskFocused', id);
    void this.task.load();
  }

  async activateProviderProfile({ name }) {
    await this.contextProxy.setValue('currentApiConfigName', name);
  }

  /** Saves what this pane has in memory, however old or empty that is. */
  dropTask() {
    const { task } = this;
    this.task = undefined;
    task?.save();
    if (task) this.emit('taskUnfocused', task.taskId);
  }

  render() {
    const text = (this.task?.clineMessages ?? []).map((message) => message.text ?? '').join('\n');
    void this.view?.webview.postMessage(text);
  }
}

exports.activate = (context) => {
  const values = { mode: 'code', currentApiConfigName: 'default', ...context.globalState.get('configured') };
  const contextProxy = { values, setValue: async (key, value) => void (values[key] = value) };
  const outputChannel = vscode.window.createOutputChannel('Roo Code');
  const sidebar = new Provider(context, outputChannel, 'sidebar', contextProxy);
  vscode.window.registerWebviewViewProvider('roo-cline.SidebarProvider', sidebar);

  vscode.commands.registerCommand('roo-cline.openInNewTab', async () => {
    const provider = new Provider(context, outputChannel, 'editor', contextProxy);
    const columns = vscode.window.visibleTextEditors.map(({ viewColumn }) => viewColumn);
    if (columns.length === 0) await vscode.commands.executeCommand('workbench.action.newGroupRight');
    const column = Math.max(1, ...columns) + 1;
    await provider.resolveWebviewView(
      vscode.window.createWebviewPanel('roo-cline.TabPanelProvider', 'Roo Code', column, {}),
    );
    await vscode.commands.executeCommand('workbench.action.lockEditorGroup');
    return process.env.ROO_STAND_IN === 'public-only' ? undefined : provider;
  });

  return {
    sidebarProvider: process.env.ROO_STAND_IN ? undefined : sidebar,
    on: (event, listener) => sidebar.on(event, listener),
    getCurrentTaskStack: () => (sidebar.task ? [sidebar.task.taskId] : []),
    getConfiguration: () => values,
    setConfiguration: (changes) => context.globalState.update('configured', Object.assign(values, changes)),
    async resumeTask(id) {
      await vscode.commands.executeCommand('roo-cline.SidebarProvider.focus');
      await sidebar.showTaskWithId(id);
    },
  };
};
