import type { Task, TaskKind, TaskOf } from '@rowloom/mapping';
import {
  IconBell,
  IconEqual,
  IconFileTime,
  IconGitFork,
  IconHourglass,
  IconRoute,
  IconSitemap,
  IconSql,
  IconTerminal2,
} from '@tabler/icons-react';
import type { Look } from '../board/card.tsx';

interface TaskLook<Own> extends Look {
  /** What the card says under the task's name. */
  caption(task: Own): string;
}

export const TASK_LOOKS: { readonly [Kind in TaskKind]: TaskLook<TaskOf<Kind>> } = {
  mapping: { icon: IconRoute, colour: '#24a06a', caption: ({ mapping }) => mapping },
  sql: { icon: IconSql, colour: '#1790a6', caption: ({ sql }) => sql },
  decision: { icon: IconGitFork, colour: '#d1559a', caption: ({ condition }) => condition },
  assignment: {
    icon: IconEqual,
    colour: '#8667e8',
    caption: ({ assignments }) => assignments.map(({ variable }) => `$$${variable}`).join(', '),
  },
  workflow: { icon: IconSitemap, colour: '#5b6ee1', caption: ({ workflow }) => workflow },
  timer: { icon: IconHourglass, colour: '#3f86e8', caption: ({ seconds }) => `${seconds} s` },
  waitForFile: { icon: IconFileTime, colour: '#3f86e8', caption: ({ file }) => file },
  command: { icon: IconTerminal2, colour: '#7d8497', caption: ({ command }) => command },
  notification: {
    icon: IconBell,
    colour: '#d18413',
    caption: ({ notice }) => notice.to ?? notice.connection,
  },
};

export function taskCaption(task: Task): string {
  const look: TaskLook<Task> = TASK_LOOKS[task.kind];
  return look.caption(task);
}
