import type { Pane } from '../../model/pane';
import { isRoo } from '../../model/roo-flavours';
import { SOURCE_NAMES } from '../../model/store';

export function describePlace({ source, tab }: Pane): string {
  const place = tab ? `tab, column ${tab.column}` : isRoo(source) ? 'side bar' : 'side panel';
  return `${SOURCE_NAMES[source]} ${place}`;
}
