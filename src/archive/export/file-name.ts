/** Leaves room for an id, a number and an ending within the 255 bytes of most systems, and for a path on Windows. */
const TITLE_BYTES = 100;

function safe(text: string): string {
  return text
    .normalize()
    .replace(/[\p{C}\p{Z}<>:"/\\|?*]+/gu, ' ')
    .replace(/^[\s.~-]+/, '');
}

/** A name without an ending that every system accepts. The id also keeps it from being one that Windows reserves. */
export function fileNameFor(title: string, id: string): string {
  let stem = '';
  for (const character of safe(title)) {
    if (Buffer.byteLength(stem + character) > TITLE_BYTES) break;
    stem += character;
  }
  // Windows takes "CON.anything" for the device too.
  stem = stem.trim().replace(/^(con|prn|aux|nul|com\d|lpt\d)\s*\./i, '$1_');
  return `${stem || 'Chat'} ${safe(id).replaceAll('.', '').slice(0, 8)}`.trim();
}
