import type * as vscode from 'vscode';
import { registerCommand } from '../commands/register';
import { inBackground } from '../log';
import type { Services } from '../services';
import { registerNoticing } from './notice';
import { offerRepair, offerRepairOfAll } from './offer-repair';
import { registerPendingFix, reportPendingFix } from './pending-fix';
import { undoRepair } from './undo';

export function registerRepair(services: Services): vscode.Disposable[] {
  inBackground('edits', services.engine.unshelveEdits());
  inBackground('pending fix', reportPendingFix(services));
  return [
    registerCommand('repair', () => offerRepair(services, 'Repair chat index')),
    registerCommand('repairAll', () => offerRepairOfAll(services)),
    registerCommand('removeOrphans', () =>
      offerRepair(services, 'Remove orphaned entries', { removeOrphans: 'all', heal: [] }),
    ),
    registerCommand('removeEmpty', () =>
      offerRepair(services, 'Remove empty entries', { removeEmpty: 'all', heal: [] }),
    ),
    registerCommand('undo', (run?: unknown) => undoRepair(services, typeof run === 'string' ? run : undefined)),
    ...registerPendingFix(services),
    ...registerNoticing(services),
  ];
}
