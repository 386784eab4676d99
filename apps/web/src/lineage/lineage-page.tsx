import { Anchor, Loader, Table, TextInput } from '@mantine/core';
import type { ColumnStep, ColumnUse } from '@rowloom/mapping';
import { groupBy } from '@rowloom/values';
import { IconBinaryTree2, IconSearch } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link, useSearchParams } from 'wouter';
import { describeError, trpc } from '../api.ts';
import { LongList } from '../designer/inspector/long-list.tsx';
import { Section } from '../fields/section.tsx';
import { pathOf, pathOfTask } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { Banner, Placeholder } from '../shell/parts.tsx';
import './lineage.css';

export function pathOfColumn(column: string): string {
  return `/lineage?${new URLSearchParams({ column })}`;
}

function NodeLink({ mapping, node }: Pick<ColumnUse, 'mapping' | 'node'>): ReactNode {
  return (
    <Anchor
      component={Link}
      inherit
      underline="always"
      href={`${pathOf('mapping', mapping)}?${new URLSearchParams({ node })}`}
    >
      {mapping} › {node}
    </Anchor>
  );
}

function Steps({
  title,
  steps,
  none,
}: {
  title: string;
  steps: readonly ColumnStep[];
  none?: string;
}): ReactNode {
  if (steps.length === 0)
    return (
      none && (
        <Section title={title}>
          <span className="hint">{none}</span>
        </Section>
      )
    );
  const body = steps.map((step) => [
    <Anchor key="column" component={Link} inherit className="mono" href={pathOfColumn(step.column)}>
      {step.column}
    </Anchor>,
    <NodeLink key="node" mapping={step.mapping} node={step.node} />,
    step.distance > 1 ? step.via : '',
  ]);
  return (
    <Section title={title}>
      <Table fz="xs" layout="fixed" data={{ head: ['Column', 'Where', 'Through'], body }} />
    </Section>
  );
}

function Answer({ column }: { column: string }): ReactNode {
  const { data, error } = useQuery(trpc.lineage.column.queryOptions({ column }));
  if (error) return <Placeholder icon={IconBinaryTree2}>{describeError(error)}</Placeholder>;
  if (!data) return <Loader size="sm" m="auto" role="img" aria-label="Loading" />;
  const { upstream, downstream, uses, mentions, gaps } = data;
  const deciding = downstream.filter((one) => one.decides);
  const decided = [...groupBy(deciding, ({ mapping, node }) => `${mapping} ${node}`).values()];
  return (
    <>
      <h2 className="mono lineage-name">{data.column}</h2>
      {gaps.length > 0 && <Banner severity="note">{gaps.join(' ')}</Banner>}
      <Steps
        title="Its value comes from"
        steps={upstream.filter((one) => !one.decides)}
        none="No mapping fills it from another column."
      />
      <Section title="If you drop it, mend these nodes">
        {[...uses.entries()].map(([at, { mapping, node, writes, type, takers }]) => (
          <span key={at}>
            <NodeLink mapping={mapping} node={node} />{' '}
            <span className="hint">
              {writes ? 'has it as a target' : 'reads it'}, {type}
            </span>
            {takers.map((taker) => (
              <div key={taker} className="lineage-taker">
                <NodeLink mapping={mapping} node={taker} /> <span className="hint">takes it</span>
              </div>
            ))}
          </span>
        ))}
        {mentions.map(({ kind, name, part }) => (
          <span key={`${name} ${part}`}>
            {kind === 'mapping' ? (
              <NodeLink mapping={name} node={part} />
            ) : (
              <Anchor component={Link} inherit href={pathOfTask({ workflow: name, task: part })}>
                {name} › {part}
              </Anchor>
            )}{' '}
            <span className="hint">names it in its SQL</span>
          </span>
        ))}
      </Section>
      <Steps
        title="Its value goes to"
        steps={downstream.filter((one) => !one.decides)}
        none="No mapping loads it into another column."
      />
      {decided.length > 0 && (
        <Section title="It decides which rows reach">
          {decided.map(([step, ...others]) => (
            <span key={`${step.mapping} ${step.node}`}>
              <NodeLink mapping={step.mapping} node={step.node} />{' '}
              <span className="hint mono">
                {step.column}
                {others.length > 0 && ` and ${others.length} more`}
              </span>
            </span>
          ))}
        </Section>
      )}
      <Steps title="Its rows are decided by" steps={upstream.filter((one) => one.decides)} />
    </>
  );
}

export function LineagePage(): ReactNode {
  const column = useSearchParams()[0].get('column');
  const [search, setSearch] = useState('');
  const { data: columns, error } = useQuery(trpc.lineage.columns.queryOptions());
  const words = search.toLowerCase().split(/\s+/);
  const found = (columns ?? []).filter((one) =>
    words.every((word) => one.toLowerCase().includes(word)),
  );
  const row = (one: string): ReactNode => (
    <Link
      key={one}
      href={pathOfColumn(one)}
      title={one}
      className="lineage-item mono"
      aria-current={one === column}
    >
      <span className="clipped">{one}</span>
    </Link>
  );
  return (
    <Page title="Lineage">
      <div className="lineage-page">
        <section aria-label="Columns">
          <TextInput
            type="search"
            aria-label="Find a column"
            placeholder="Find a column"
            autoFocus={!column}
            leftSection={<IconSearch size={13} />}
            value={search}
            onChange={(event) => setSearch(event.target.value)}
            error={error && describeError(error)}
          />
          <div className="lineage-columns">
            <LongList items={found} render={row} />
            {columns && found.length === 0 && (
              <span className="hint">
                No node has such a column.{' '}
                <Anchor component={Link} inherit underline="always" href={pathOfColumn(search)}>
                  Look for it in SQL
                </Anchor>
                , as TABLE.COLUMN.
              </span>
            )}
          </div>
        </section>
        <div className="inspector-body">
          {column ? (
            <Answer column={column} />
          ) : (
            <Placeholder icon={IconBinaryTree2}>
              Choose a column to see what feeds it, and what breaks if you drop it.
            </Placeholder>
          )}
        </div>
      </div>
    </Page>
  );
}
