import { backUp } from '../../archive/copies/back-up';
import { holdsChat } from '../../archive/copies/forget';
import { readCopy } from '../../archive/copies/records';
import { tidyVault } from '../../archive/copies/upkeep';
import { withEarlierCopy } from '../../archive/copies/weigh';
import { defaultIntent } from '../../model/plan';
import { byteSize, count } from '../../model/wording';
import { forgetChat } from '../../repair/forget';
import { planJobs } from '../../repair/prepare';
import { withWriteLock } from '../../storage/lock';
import { applyPlans } from '../apply-plans';
import { reportFailures } from '../chat-report';
import { EXIT, type ExitCode, exitCodeOfObstacles } from '../exit-codes';
import { suggest } from '../next-command';
import { isActionable, planJson, printPlan } from '../plan-report';
import { chatsNamed, examineSelection } from '../select';
import { confirm, refuseWhileRunning, type Session } from '../session';

export async function backupCommand(session: Session): Promise<ExitCode> {
  const { userData, terminal, operands } = session;
  const report = await backUp(userData, await examineSelection(session, operands[0]), terminal.progress);
  const { used, budget, dropped, onlyCopies } = await withWriteLock(userData, () => tidyVault(userData));
  const { copied, current, busy, noRoom, failures } = report;

  terminal.json({
    copied,
    current,
    busy,
    noRoom,
    dropped: dropped + report.dropped,
    failed: failures.map(({ id }) => id),
    used,
    budget,
  });
  terminal.say(
    `Copied ${count(copied, 'chat')}; ${current} had a current copy. Using ${byteSize(used)} of ${byteSize(budget)}.`,
  );
  if (busy > 0) terminal.warn(`${count(busy, 'chat was', 'chats were')} being written and not copied. Run this again.`);
  const without = noRoom + dropped + report.dropped;
  if (without > 0)
    terminal.warn(
      `${count(without, 'intact chat has', 'intact chats have')} no copy, for lack of room. Raise the setting chatRescue.storageBudget.`,
    );
  if (onlyCopies[0]) {
    terminal.warn(
      `The budget is exceeded by the only copies of ${count(onlyCopies.length, 'lost chat')}, which are never dropped unasked.`,
    );
    suggest(session, 'To drop the oldest', ['forget', onlyCopies[0].id]);
  }
  return reportFailures(session, failures);
}

export async function restoreCommand(session: Session): Promise<ExitCode> {
  const { userData, scanner, terminal, operands, options } = session;
  const diagnoses = await examineSelection(session);
  const named = chatsNamed(
    diagnoses.flatMap(({ chats }) => chats),
    operands[0] ?? '',
  ).map((chat) => withEarlierCopy(userData, chat));
  const chat =
    named.find(({ copy }) => copy) ?? named.find(({ workspaceId, id }) => readCopy(userData, workspaceId, id));
  const store = diagnoses.find((diagnosis) => diagnosis.store.id === chat?.workspaceId)?.store;
  if (!chat || !store) throw new Error(`There is no safety copy of chat ${named[0]?.id}.`);

  const intent = {
    ...defaultIntent(store.id),
    heal: [],
    bring: [{ from: 'copy', storeId: store.id, chatId: chat.id } as const],
  };
  const [plan] = await planJobs(scanner, [{ store, intent }]);
  if (
    !plan ||
    !isActionable(plan) ||
    !(plan.obstacle || plan.changes.some(({ kind, id }) => kind === 'bring' || id === chat.id))
  ) {
    terminal.say('The chat already has every turn of its copy. Nothing was changed.');
    terminal.json({ status: 'nothing-to-do', workspaces: [] });
    return EXIT.done;
  }
  printPlan(session, plan);
  if (options['dry-run']) {
    terminal.json({ status: 'previewed', workspaces: [planJson(session, plan)] });
    return EXIT.done;
  }
  refuseWhileRunning(session);
  await confirm(session, 'Restore it?');
  const { status, outcomes, obstacles } = await applyPlans(session, [plan]);
  terminal.json({ status, workspaces: [planJson(session, plan, outcomes[0])] });
  return exitCodeOfObstacles(obstacles);
}

export async function forgetCommand(session: Session): Promise<ExitCode> {
  const { userData, terminal, names, operands } = session;
  const [given = ''] = operands;
  const chats = (await examineSelection(session)).flatMap((diagnosis) => diagnosis.chats);
  // A chat of which only an old backup is left is in no list, and must be named in full.
  const isOnlyHeld = chats.every(({ id }) => id !== given) && holdsChat(userData, given);
  const named = isOnlyHeld ? [] : chatsNamed(chats, given);
  const { id, title } = named[0] ?? { id: given, title: '' };
  const hasFiles = named.some(({ files }) => files.length > 0);

  terminal.say({ text: id, colour: 'dim' }, names.title(title));
  await confirm(
    session,
    hasFiles
      ? 'Remove all that Chat Rescue holds of this chat? The chat itself stays, and its repairs can no longer be undone.'
      : 'Remove the only copy of this chat, for good?',
  );
  await forgetChat(userData, id, title);
  terminal.json({ status: 'forgotten', id });
  terminal.say(
    hasFiles
      ? 'Forgotten, and left out of any undo. The chat itself is still there, so it is copied again at the next backup.'
      : 'Forgotten.',
  );
  return EXIT.done;
}
