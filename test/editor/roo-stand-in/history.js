const fs = require('node:fs');
const path = require('node:path');

function readJson(file, fallback) {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch {
    return fallback;
  }
}

function writeJson(file, value) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.new`, JSON.stringify(value));
  fs.renameSync(`${file}.new`, file);
}

/** One pane's view of the history. Like Roo's, it trusts the index and never reads an item twice by itself. */
class History {
  initialized = Promise.resolve();

  constructor(folder) {
    this.folder = folder;
    this.cache = new Map(
      readJson(path.join(folder, '_index.json'), { entries: [] }).entries.map((item) => [item.id, item]),
    );
    for (const id of fs.existsSync(folder) ? fs.readdirSync(folder) : []) if (!this.cache.has(id)) this.read(id);
  }

  get(id) {
    return this.cache.get(id);
  }

  read(id) {
    const item = readJson(path.join(this.folder, id, 'history_item.json'));
    if (item) this.cache.set(id, item);
    else this.cache.delete(id);
  }

  async invalidate(id) {
    this.read(id);
  }

  save(changes) {
    const item = { ...this.cache.get(changes.id), ...changes };
    this.cache.set(item.id, item);
    writeJson(path.join(this.folder, item.id, 'history_item.json'), item);
    writeJson(path.join(this.folder, '_index.json'), { version: 1, entries: [...this.cache.values()] });
  }
}

module.exports = { History, readJson, writeJson };
