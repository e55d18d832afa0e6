const TITLE_LENGTH = 200;

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** The first line, cut as VS Code cuts it for a title. */
export function firstLine(text: string): string {
  return text.slice(0, TITLE_LENGTH).split('\n', 1)[0] ?? '';
}

/** One line with nothing that a terminal would obey or that would reorder the text around it. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
}

export function shorten(text: string, length: number): string {
  const characters = Array.from(text);
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

export function byteSize(bytes: number): string {
  const units = ['bytes', 'KB', 'MB', 'GB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return power === 0 ? count(bytes, 'byte') : `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
