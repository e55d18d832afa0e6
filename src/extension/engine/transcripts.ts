import path from 'node:path';
import { type Chat, stampOf } from '../../model/chat';
import type { Store } from '../../model/store';
import { transcriptArrival } from '../../repair/bring/transcript-arrival';
import { transcriptFolder, transcriptPath } from '../../sources/vscode/copilot-transcript';
import { describeFile, namesIn } from '../../storage/files';

export interface TranscriptOffer {
  readonly id: string;
  readonly title: string;
}

/** Finds the chats of which Copilot's transcript has more than the chat's file, and reads each pair only once. */
export class TranscriptOffers {
  private readonly known = new Map<string, { readonly stamp: string; readonly offer: TranscriptOffer | undefined }>();

  constructor(private readonly store: Store) {}

  find(chats: readonly Chat[]): TranscriptOffer[] {
    const names = namesIn(transcriptFolder(this.store)).filter((name) => name.endsWith('.jsonl'));
    const byId = new Map(names.length > 0 ? chats.map((chat) => [chat.id, chat]) : []);
    return names.flatMap((name) => {
      const id = path.basename(name, '.jsonl');
      const [chat, file] = [byId.get(id), describeFile(transcriptPath(this.store, id))];
      const stamp = `${file?.stamp}|${chat && stampOf(chat)}`;
      if (this.known.get(id)?.stamp !== stamp) this.known.set(id, { stamp, offer: this.offerFor(id, chat) });
      return this.known.get(id)?.offer ?? [];
    });
  }

  private offerFor(id: string, chat: Chat | undefined): TranscriptOffer | undefined {
    try {
      const arrival = transcriptArrival(this.store, id, chat);
      return arrival && { id, title: arrival.title };
    } catch {
      // A transcript that cannot be read has nothing to offer.
      return undefined;
    }
  }
}
