import { type ByteSource, chunksOf, decodeRange, memorySource } from './byte-source';
import { CLOSE_ARRAY, CLOSE_OBJECT, COMMA, OPEN_ARRAY, OPEN_OBJECT } from './byte-tables';
import { END, JsonScanner, NOT_JSON } from './scanner';

/** A valid JSON value that is still in its file. */
export class Slice {
  constructor(
    readonly source: ByteSource,
    readonly start: number,
    readonly end: number,
    readonly firstByte: number,
    /** Whether any of its direct members is neither an object nor an array. */
    readonly hasScalars = false,
  ) {}
}

export type JsonObject = Map<string, JsonNode>;
export type JsonArray = (JsonNode | undefined)[];
/** A JSON value of which only the outer levels are in memory. */
export type JsonNode = Slice | JsonObject | JsonArray;

/** Which objects and arrays to open while reading. The rest stay slices. */
export interface Shape {
  readonly fields?: ReadonlyMap<string, Shape>;
  readonly items?: Shape;
}

export const ONE_LEVEL: Shape = {};

const AFTER_MEMBER = [COMMA, CLOSE_OBJECT, CLOSE_ARRAY];

function isNumber({ firstByte }: Slice): boolean {
  return firstByte === 0x2d || (firstByte >= 0x30 && firstByte <= 0x39);
}

export function objectShape(fields: Readonly<Record<string, Shape>>): Shape {
  return { fields: new Map(Object.entries(fields)) };
}

/** As much of a tree as its bytes held. */
export interface PartialTree {
  readonly root: JsonNode | undefined;
  /** The objects and arrays that began and did not end, outermost first. */
  readonly unfinished: readonly { readonly node: JsonNode; readonly start: number }[];
  /** Where the last whole value ended. */
  readonly wholeUpTo: number;
}

/** Reads one tree, and keeps what came before the tear if its bytes turn out to be torn. */
export class TreeReader implements PartialTree {
  root: JsonNode | undefined;
  readonly unfinished: { node: JsonNode; start: number }[] = [];
  wholeUpTo = 0;

  constructor(private readonly scanner: JsonScanner) {}

  read(shape: Shape | undefined): JsonNode {
    this.root = this.begin(shape);
    return this.finish(this.root, shape);
  }

  /** A whole slice, or an empty object or array that its parent can hold before its members are read. */
  private begin(shape: Shape | undefined): JsonNode {
    const { scanner } = this;
    const firstByte = scanner.peek();
    if (shape && firstByte === OPEN_OBJECT) return new Map();
    if (shape && firstByte === OPEN_ARRAY) return [];
    const { position: start, shallowScalars } = scanner;
    scanner.skipValue();
    const slice = new Slice(
      scanner.source,
      start,
      scanner.position,
      firstByte,
      scanner.shallowScalars > shallowScalars,
    );
    // A number that was cut short is still a number, so only what follows it shows that it is whole.
    if (isNumber(slice) && this.unfinished.length > 0 && !AFTER_MEMBER.includes(scanner.peek())) throw NOT_JSON;
    return slice;
  }

  private finish(node: JsonNode, shape: Shape | undefined): JsonNode {
    const { scanner } = this;
    if (!(node instanceof Slice)) {
      const isObject = node instanceof Map;
      const closer = isObject ? CLOSE_OBJECT : CLOSE_ARRAY;
      this.unfinished.push({ node, start: scanner.position });
      scanner.accept(isObject ? OPEN_OBJECT : OPEN_ARRAY);
      for (let hasMore = !scanner.accept(closer); hasMore; hasMore = scanner.hasMore(closer)) {
        const key = isObject ? scanner.readKey() : '';
        const memberShape = isObject ? shape?.fields?.get(key) : shape?.items;
        const member = this.begin(memberShape);
        if (isObject) node.set(key, member);
        else node.push(member);
        this.finish(member, memberShape);
      }
      this.unfinished.pop();
    }
    this.wholeUpTo = scanner.position;
    return node;
  }
}

/** Runs a read, and says whether the bytes were valid JSON. */
export function isValidJson(read: () => void): boolean {
  try {
    read();
    return true;
  } catch (error) {
    if (error !== NOT_JSON) throw error;
    return false;
  }
}

export interface JsonDocument extends PartialTree {
  readonly torn: boolean;
  readonly hasByteOrderMark: boolean;
}

/** Reads a file that should hold one JSON value, as far as it is whole. */
export function readDocument(source: ByteSource, shape: Shape): JsonDocument {
  const scanner = new JsonScanner(source);
  const hasByteOrderMark = scanner.acceptByteOrderMark();
  const reader = new TreeReader(scanner);
  const torn = !isValidJson(() => reader.read(shape)) || scanner.peek() !== END;
  scanner.close();
  const { root, unfinished, wholeUpTo } = reader;
  return { root, unfinished, wholeUpTo, torn, hasByteOrderMark };
}

/** The node with its outer level in memory, if it is an object or an array. */
export function opened(node: JsonNode | undefined, shape = ONE_LEVEL): JsonNode | undefined {
  const isClosed = node instanceof Slice && (node.firstByte === OPEN_OBJECT || node.firstByte === OPEN_ARRAY);
  return isClosed ? new TreeReader(new JsonScanner(node.source, node.start, node.end)).read(shape) : node;
}

export function fieldsOf(node: JsonNode | undefined): JsonObject | undefined {
  const open = opened(node);
  return open instanceof Map ? open : undefined;
}

export function itemsOf(node: JsonNode | undefined): JsonArray | undefined {
  const open = opened(node);
  return Array.isArray(open) ? open : undefined;
}

export function valueOf(node: JsonNode | undefined): unknown {
  if (node instanceof Slice) return decodeRange(node.source, node.start, node.end);
  if (node instanceof Map) return Object.fromEntries(Array.from(node, ([key, member]) => [key, valueOf(member)]));
  return node && Array.from(node, (item) => valueOf(item) ?? null);
}

export function literal(value: unknown): Slice {
  const bytes = Buffer.from(JSON.stringify(value));
  return new Slice(memorySource(bytes), 0, bytes.length, bytes[0]!);
}

/** The node as JSON on one line. Slices keep their bytes, so no number, escape or field is altered. */
export function* serialize(node: JsonNode | undefined): Generator<Buffer | string> {
  if (node instanceof Slice) {
    for (const chunk of chunksOf(node.source, node.start, node.end)) yield withoutLineBreaks(chunk);
  } else if (node instanceof Map) {
    let separator = '';
    yield '{';
    for (const [key, member] of node) {
      yield `${separator}${JSON.stringify(key)}:`;
      yield* serialize(member);
      separator = ',';
    }
    yield '}';
  } else if (node) {
    yield '[';
    for (const [index, item] of node.entries()) {
      if (index > 0) yield ',';
      yield* serialize(item);
    }
    yield ']';
  } else {
    yield 'null';
  }
}

/** In valid JSON a raw line feed can only be white space. */
function withoutLineBreaks(chunk: Buffer): Buffer {
  return chunk.includes(0x0a) ? Buffer.from(chunk.toString('latin1').replace(/\r?\n[ \t]*/g, ''), 'latin1') : chunk;
}
