import type { SourceId, Store } from '../model/store';
import { copilotSource } from './copilot/source';
import { rooSource } from './roo/source';
import type { Source } from './source';
import { vscodeSource } from './vscode/source';

export const SOURCES: Readonly<Record<SourceId, Source>> = {
  vscode: vscodeSource,
  roo: rooSource('roo'),
  'roo-nightly': rooSource('roo-nightly'),
  zoo: rooSource('zoo'),
  copilot: copilotSource,
};

export function findStores(userData: string): Store[] {
  return Object.values(SOURCES).flatMap((source) => source.stores(userData));
}

export function isWritable({ source }: { readonly source: SourceId }): boolean {
  return SOURCES[source].writing !== undefined;
}
