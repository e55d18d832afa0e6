import type { Store } from '../model/store';
import { findStores } from '../sources/sources';
import type { Session } from './session';

/** The items whose id is this one or, failing that, the one id that starts with it. */
export function byId<T extends { readonly id: string }>(items: readonly T[], given: string, noun: string): T[] {
  const prefix = given.toLowerCase();
  const exact = items.filter(({ id }) => id.toLowerCase() === prefix);
  const matches =
    exact.length > 0 ? exact : items.filter(({ id }) => prefix !== '' && id.toLowerCase().startsWith(prefix));
  const ids = [...new Set(matches.map(({ id }) => id))];
  if (ids.length > 1)
    throw new Error(
      `More than one ${noun} starts with '${given}': ${ids.slice(0, 5).join(', ')}${ids.length > 5 ? ', …' : ''}`,
    );
  return matches;
}

/** Every store, or the one that the user named. */
export function selectStores({ userData }: Session, given: string | undefined): Store[] {
  const stores = findStores(userData);
  if (given === undefined) return stores;
  const matches = byId(stores, given, 'workspace');
  if (matches.length === 0)
    throw new Error(`There is no workspace '${given}'. See them all with: chat-rescue --list --show-all`);
  return matches;
}
