/** Where something that a repair brings into a store comes from. */
export type Origin =
  /** Another workspace's chat. Only one that was picked by name returns after it was brought over and deleted. */
  | {
      readonly from: 'store';
      readonly chatId: string;
      readonly storeId: string;
      readonly userData?: string;
      readonly byName: boolean;
    }
  /** Our safety copy of a chat of that store. */
  | { readonly from: 'copy'; readonly chatId: string; readonly storeId: string }
  /** The turns that only Copilot's transcript of the chat has. */
  | { readonly from: 'transcript'; readonly chatId: string }
  /** A task that is already in the store, but recorded under another folder than this one. */
  | { readonly from: 'project'; readonly chatId: string; readonly folder: string };

/** How a chat that is brought in relates to what the store has. */
export type Relation = 'new' | 'longer' | 'fork' | 'partial' | 'attach';
