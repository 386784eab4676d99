import type { ItemKind } from '@rowloom/mapping';
import {
  type Icon,
  IconMathFunction,
  IconPuzzle,
  IconRoute,
  IconSitemap,
} from '@tabler/icons-react';
import { openNewMappletDialog } from '../designer/mapplet-dialogs.tsx';
import { openNewMappingDialog } from '../designer/new-mapping-dialog.tsx';
import { openNewFunctionDialog } from '../functions/new-function-dialog.tsx';
import type { Overview } from '../shell/overview.ts';
import { openNewWorkflowDialog } from '../workflows/new-workflow-dialog.tsx';

export interface Item {
  readonly kind: ItemKind;
  readonly name: string;
}

interface ItemLook {
  readonly title: string;
  readonly icon: Icon;
  namesIn(overview: Overview): readonly string[];
  create(): void;
}

export const ITEM_LOOKS: Record<ItemKind, ItemLook> = {
  workflow: {
    title: 'Workflows',
    icon: IconSitemap,
    namesIn: ({ workflows }) => workflows,
    create: () => openNewWorkflowDialog(),
  },
  mapping: {
    title: 'Mappings',
    icon: IconRoute,
    namesIn: ({ mappings }) => mappings,
    create: () => openNewMappingDialog(),
  },
  mapplet: {
    title: 'Mapplets',
    icon: IconPuzzle,
    namesIn: ({ scope }) => scope.mapplets.map(({ name }) => name),
    create: () => openNewMappletDialog(),
  },
  function: {
    title: 'Functions',
    icon: IconMathFunction,
    namesIn: ({ scope }) => scope.functions.map(({ name }) => name),
    create: () => openNewFunctionDialog(),
  },
};

/** Whether a text has each word of a search, in any order. */
export function matches(text: string, search: string): boolean {
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));
}
