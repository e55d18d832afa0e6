import type { SourceId } from './store';

/** Roo Code and the extensions that share its files and its commands. */
export const ROO_FLAVOURS = {
  roo: { extensionId: 'RooVeterinaryInc.roo-cline', prefix: 'roo-cline' },
  'roo-nightly': { extensionId: 'RooVeterinaryInc.roo-code-nightly', prefix: 'roo-code-nightly' },
  zoo: { extensionId: 'ZooCodeOrganization.zoo-code', prefix: 'zoo-code' },
} as const;

export const CUSTOM_PATH_SETTING = 'customStoragePath';

export type RooId = keyof typeof ROO_FLAVOURS;

export const ROO_IDS = Object.keys(ROO_FLAVOURS) as RooId[];

export function isRoo(source: SourceId): source is RooId {
  return source in ROO_FLAVOURS;
}
