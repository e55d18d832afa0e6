import type { ByteSource } from '../formats/json/byte-source';
import { type Chat, keyOf, stampOf } from '../model/chat';
import type { Transcript } from '../model/transcript';
import { type OpenFile, openFile } from '../storage/files';
import { readTranscript } from './open-chat';

const KEPT_TRANSCRIPTS = 4;

/** Keeps the outlines of the chats that are being read, so that paging costs only the turns on the page. */
export class TranscriptCache {
  private readonly transcripts = new Map<string, { readonly stamp: string; readonly transcript: Transcript }>();
  private readonly openFiles = new Map<string, OpenFile>();

  constructor(private readonly userData: string) {}

  /** No file stays open afterwards: on Windows that would keep it from being replaced. */
  use<T>(chat: Chat, work: (transcript: Transcript) => T): T {
    const [key, stamp] = [keyOf(chat), `${stampOf(chat)}${chat.copy?.takenAt}`];
    try {
      let known = this.transcripts.get(key);
      if (known?.stamp !== stamp) {
        known = { stamp, transcript: readTranscript(this.userData, chat, (path) => this.sourceFor(path)) };
      }
      this.transcripts.delete(key);
      this.transcripts.set(key, known);
      for (const oldest of [...this.transcripts.keys()].slice(0, -KEPT_TRANSCRIPTS)) this.transcripts.delete(oldest);
      return work(known.transcript);
    } finally {
      for (const file of this.openFiles.values()) file.close();
      this.openFiles.clear();
    }
  }

  private sourceFor(path: string): ByteSource {
    const file = () => this.openFiles.get(path) ?? this.openFiles.set(path, openFile(path)).get(path)!;
    return { size: file().size, read: (target, length, position) => file().read(target, length, position) };
  }
}
