import type { ReaderState, ToHost } from '../src/model/reader-protocol';

declare function acquireVsCodeApi(): { postMessage(message: ToHost): void; setState(state: ReaderState): void };

export const host = acquireVsCodeApi();
