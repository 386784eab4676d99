import { Anchor } from '@mantine/core';
import type { MappingNode } from '@rowloom/mapping';
import type { Diagnostic } from '@rowloom/values';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { Link } from 'wouter';
import { type Outputs, trpc } from '../api.ts';
import { pathOfTask } from '../shell/overview.ts';
import { Banner } from '../shell/parts.tsx';
import type { Editor } from './editor.ts';
import { taskKey } from './task-context.tsx';

type NodeSetting = Outputs['mappings']['nodeSettings'][number];

const CHECK_TASKS_EVERY = 5000;
const MOST_LINKS = 5;

const SETTINGS: Record<NodeSetting['setting'], { label: string; kinds: MappingNode['kind'][] }> = {
  filters: { label: 'a filter', kinds: ['source', 'lookup'] },
  targets: { label: 'target options', kinds: ['target'] },
};

/** A task's setting for a node that the mapping does not have. */
export interface Stray extends NodeSetting {
  readonly problem: Diagnostic;
}

function strayOf(one: NodeSetting): Stray {
  const { label } = SETTINGS[one.setting];
  const message = `The task ${taskKey(one)} cannot run. It has ${label} for ${one.node}, which this mapping no longer has. Change the task, or give the node its name back.`;
  return { ...one, problem: { code: 'stray-setting', severity: 'warning', message } };
}

export function useStrays({ kind, name }: Editor, nodes: readonly MappingNode[]): Stray[] {
  const { data } = useQuery(
    trpc.mappings.nodeSettings.queryOptions(
      { name },
      { enabled: kind === 'mapping', gcTime: 0, refetchInterval: CHECK_TASKS_EVERY },
    ),
  );
  return useMemo(() => {
    const fits = ({ node, setting }: NodeSetting): boolean =>
      nodes.some((one) => one.name === node && SETTINGS[setting].kinds.includes(one.kind));
    return (data ?? []).filter((one) => !fits(one)).map(strayOf);
  }, [data, nodes]);
}

export function StrayBanner({ strays }: { strays: readonly Stray[] }): ReactNode {
  if (strays.length === 0) return null;
  const nodes = [...new Set(strays.map(({ node }) => node))];
  const tasks = [...new Map(strays.map((one) => [taskKey(one), one]))];
  return (
    <Banner severity="warning">
      These tasks cannot run, because they refer to {nodes.join(' and ')}, which this mapping no
      longer has:
      {tasks.slice(0, MOST_LINKS).map(([key, task]) => (
        <Anchor key={key} component={Link} href={pathOfTask(task)} inherit ml="xs">
          {key}
        </Anchor>
      ))}
      {tasks.length > MOST_LINKS && ` and ${tasks.length - MOST_LINKS} more`}
    </Banner>
  );
}
