export const MEGABYTE = 1024 * 1024;

export const MAX_NESTING = 2000;
export const MAX_CHAT_BYTES = 4096 * MEGABYTE;
/** The most that is ever decoded at once: one prompt, one part of an answer or one setting. */
export const MAX_VALUE_BYTES = 256 * MEGABYTE;
/** sql.js holds the whole database in memory, twice while it is being written. */
export const MAX_DATABASE_BYTES = 1024 * MEGABYTE;
