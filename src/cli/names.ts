import type { Store } from '../model/store';
import { printable } from '../model/wording';

const SHORT_ID = 8;

/** How workspaces, chats and paths appear in the output. Everything private goes through here, for `--redacted`. */
export class Names {
  constructor(
    private readonly redacted: boolean,
    private readonly userData?: string,
  ) {}

  store(store: Store): string {
    return this.redacted && store.project ? `project-${store.id.slice(0, 6)}` : printable(store.name);
  }

  storeId({ id }: Pick<Store, 'id'>): string {
    return /^[\da-f]{32}$/.test(id) ? id.slice(0, SHORT_ID) : id;
  }

  title(title: string | undefined): string {
    return this.redacted ? '(title hidden)' : printable(title ?? '');
  }

  /** A path or URI, or undefined where it is hidden. */
  place(place: string | undefined): string | undefined {
    return this.redacted ? undefined : place;
  }

  /** A message that may hold paths. Nothing says where a path ends, so the rest of its line goes with it. */
  message(text: string): string {
    if (!this.redacted) return text;
    const ownHidden = this.userData ? text.replaceAll(this.userData, '<user data>') : text;
    return ownHidden.replace(/(?<=^|[\s'"(])(?:\/|[a-z]:[\\/]|\\\\)\S.*$/gim, '<path hidden>');
  }
}

/** Shortens ids as far as they stay distinct, so that what is printed can be typed back. */
export function idShortener(ids: readonly string[]): (id: string) => string {
  const distinct = [...new Set(ids)];
  let length = SHORT_ID;
  while (new Set(distinct.map((id) => id.slice(0, length))).size < distinct.length) length += 5;
  return (id) => id.slice(0, length);
}
