import type { SourceId, Store } from '../model/store';
import type { Source } from './source';
import { vscodeSource } from './vscode/source';

export const SOURCES: Readonly<Record<SourceId, Source>> = {
  vscode: vscodeSource,
};

export function findStores(userData: string): Store[] {
  return Object.values(SOURCES).flatMap((source) => source.stores(userData));
}
