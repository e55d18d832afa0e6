import { type ChatState, isLost } from '../../model/chat';
import type { Plan } from '../../model/plan';
import { count } from '../../model/wording';
import { EXIT, type ExitCode } from '../exit-codes';
import { suggest } from '../next-command';
import { isWorthReporting, storeJson } from '../plan-report';
import { makePlans } from '../repair-requests';
import type { Session } from '../session';
import type { Cell } from '../terminal';

const COLUMNS: readonly ChatState[] = ['listed', 'unlisted', 'damaged', 'orphaned', 'over-cap', 'empty'];

function amountOf({ chats }: Plan, wanted: ChatState): number {
  return chats.filter(({ state }) => state === wanted).length;
}

export async function listCommand(session: Session): Promise<ExitCode> {
  const { terminal, names, options } = session;
  const plans = (await makePlans(session)).filter((plan) => plan.chats.length > 0 || isWorthReporting(plan));
  const needy = plans.filter(isWorthReporting);
  const shown = options['show-all'] ? plans : needy;

  terminal.json({
    workspaces: shown.map((plan) => ({
      ...storeJson(session, plan.store),
      needsRepair: isWorthReporting(plan),
      chats: Object.fromEntries([...COLUMNS, 'unknown' as const].map((state) => [state, amountOf(plan, state)])),
      obstacle: plan.obstacle && names.message(plan.obstacle.message),
    })),
  });
  const header = ['workspace', ...COLUMNS, 'project'].map((text): Cell => ({ text, colour: 'dim' }));
  const rows = shown.map((plan): Cell[] => {
    const place = options.compact ? undefined : names.place(plan.store.project);
    return [
      options.compact ? names.storeId(plan.store) : plan.store.id,
      ...COLUMNS.map((state): Cell => ({
        text: String(amountOf(plan, state)),
        colour: isLost({ state }) && amountOf(plan, state) > 0 ? 'red' : undefined,
      })),
      names.store(plan.store) + (place ? `  ${place}` : ''),
    ];
  });
  if (rows.length > 0) terminal.table([header, ...rows]);
  for (const { store, obstacle } of shown)
    if (obstacle) terminal.say(`${names.store(store)}: ${names.message(obstacle.message)}`);
  if (rows.length > 0 && !options.compact) terminal.say();
  terminal.say(`Of ${count(plans.length, 'workspace')} with chats, ${count(needy.length, 'needs', 'need')} attention.`);
  if (needy.length > 0) suggest(session, 'To preview the repair', []);
  return EXIT.done;
}
