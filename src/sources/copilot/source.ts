import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readEventLog } from '../../formats/copilot/events';
import { decodeText } from '../../formats/json/byte-source';
import { type ChatFiles, lastModified } from '../../model/chat';
import { SOURCE_NAMES, type Store } from '../../model/store';
import { asFields, asText, type Fields } from '../../model/values';
import { firstLine } from '../../model/wording';
import { namesIn } from '../../storage/files';
import { listedFile } from '../list-files';
import type { Open, Source } from '../source';
import { loadYaml } from '../../storage/on-demand';

export function copilotStore(): Store {
  const home = process.env.COPILOT_HOME || path.join(os.homedir(), '.copilot');
  return { id: 'copilot', source: 'copilot', name: SOURCE_NAMES.copilot, folder: path.join(home, 'session-state') };
}

/** Copilot's agent host and its command line. Their store is only ever read. */
export const copilotSource: Source = {
  stores: () => [copilotStore()].filter(({ folder }) => fs.existsSync(folder)),

  list: ({ folder }) =>
    namesIn(folder).flatMap((id): ChatFiles[] => {
      const events = listedFile(path.join(folder, id, 'events.jsonl'));
      return events.length > 0
        ? [{ id, source: 'copilot', files: [...events, ...listedFile(path.join(folder, id, 'workspace.yaml'))] }]
        : [];
    }),

  check(chat, open) {
    const log = readEventLog(open(chat.files[0]!.path));
    const about = readWorkspace(chat, open);
    return {
      title: firstLine(asText(about.name) || asText(about.summary) || (log.turn(0, true).prompt ?? '')),
      lastMessageDate: log.turn(log.length - 1, true).at ?? lastModified(chat),
      turns: log.length,
      damage: [],
      projectFolder: asText(about.cwd) ?? log.folder,
    };
  },

  read: (chat, open) => readEventLog(open(chat.files[0]!.path)),
};

function readWorkspace({ files: [, file] }: ChatFiles, open: Open): Fields {
  const { load, FAILSAFE_SCHEMA } = loadYaml();
  try {
    return asFields(file && load(decodeText(open(file.path)), { schema: FAILSAFE_SCHEMA }));
  } catch {
    // The events hold all that matters: without this file only the chosen title is lost.
    return {};
  }
}
