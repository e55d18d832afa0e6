import { printable } from '../model/wording';

const COLOURS = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39] } as const;
const PROGRESS_DELAY_MS = 300;
const PROGRESS_INTERVAL_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

export type Colour = keyof typeof COLOURS;
/** Text in a colour. Only the terminal adds control characters, so no text that passes through it can bring its own. */
export type Cell = string | { readonly text: string; readonly colour?: Colour };

export class Terminal {
  private readonly hasColour = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  private nextProgress = performance.now() + PROGRESS_DELAY_MS;
  private showsProgress = false;
  private lines: string[] = [];

  constructor(private readonly isJson: boolean) {}

  /** A line for people, which `--json` leaves out. */
  say(...cells: Cell[]): void {
    this.table([cells]);
  }

  /** Rows in aligned columns. Text in any script goes in the last one, where its width does not matter. */
  table(rows: readonly (readonly Cell[])[], indent = ''): void {
    if (this.isJson) return;
    const plain = rows.map((row) => row.map((cell) => printable(typeof cell === 'string' ? cell : cell.text)));
    const widths: number[] = [];
    for (const row of plain) row.slice(0, -1).forEach((text, n) => (widths[n] = Math.max(widths[n] ?? 0, text.length)));
    for (const [r, row] of plain.entries()) {
      const cells = row.map(
        (text, n) => this.paint(text, rows[r]?.[n]) + ' '.repeat(Math.max((widths[n] ?? 0) - text.length, 0)),
      );
      this.lines.push((indent + cells.join('  ')).trimEnd());
    }
  }

  json(value: object): void {
    if (this.isJson) this.lines.push(JSON.stringify(value, undefined, 2));
  }

  /** One of many values, for output that never ends. */
  jsonLine(value: object): void {
    if (this.isJson) this.lines.push(JSON.stringify(value));
  }

  warn(message: string): void {
    this.flush();
    process.stderr.write(`${message.split('\n').map(printable).join('\n')}\n`);
  }

  /** Shown only on a terminal, and only once the work has taken a noticeable time. */
  readonly progress = (done: number, total: number): void => {
    if (!process.stderr.isTTY || performance.now() < this.nextProgress) return;
    this.nextProgress = performance.now() + PROGRESS_INTERVAL_MS;
    this.showsProgress = true;
    process.stderr.write(`${CLEAR_LINE}Reading chats: ${done} of ${total}`);
  };

  /** The answer, or undefined if there is no one to ask. */
  async ask(question: string): Promise<string | undefined> {
    this.flush();
    const { createInterface } = await import('node:readline');
    const input = createInterface({ input: process.stdin, terminal: false });
    process.stderr.write(`${question} `);
    try {
      for await (const line of input) return line;
      process.stderr.write('\n');
      return undefined;
    } finally {
      input.close();
    }
  }

  flush(): void {
    if (this.showsProgress) process.stderr.write(CLEAR_LINE);
    this.showsProgress = false;
    if (this.lines.length > 0) process.stdout.write(`${this.lines.join('\n')}\n`);
    this.lines = [];
  }

  private paint(text: string, cell: Cell | undefined): string {
    const colour = this.hasColour && typeof cell === 'object' && cell.colour && COLOURS[cell.colour];
    return colour ? `\x1b[${colour[0]}m${text}\x1b[${colour[1]}m` : text;
  }
}
