import { Loader } from '@mantine/core';
import { NODE_KINDS, type Trace, type TracedValue, type TraceStep } from '@rowloom/mapping';
import { formatCount } from '@rowloom/values';
import { IconAlertCircle, IconCheck, IconX } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { describeError } from '../api.ts';
import { Tile } from '../board/card.tsx';
import { LOOKS } from '../designer/kinds.ts';
import { ChangeText, ValueCell } from '../rows/cell-text.tsx';
import { FlagBadge } from '../rows/flags.tsx';
import { SearchInput } from '../rows/grid-tools.tsx';
import { Banner, Placeholder } from '../shell/parts.tsx';
import './trace.css';

const FIRST_VALUES = 8;
const MOST_VALUES = 1000;

function Fate({ fate }: Pick<TraceStep, 'fate'>): ReactNode {
  if (fate === 'passed' || fate === 'lost') return null;
  return fate === 'dropped' ? (
    <FlagBadge flag="unwritten">ends here</FlagBadge>
  ) : (
    <FlagBadge flag={fate} />
  );
}

function valueLine({ port, value, expression }: TracedValue): ReactNode {
  return (
    <tr key={port}>
      <th scope="row" title={expression ? `${port} = ${expression}` : port}>
        {port}
      </th>
      <ValueCell value={value} />
    </tr>
  );
}

/** At first, only what is new at the node. */
function Values({
  step: { node, values, changes },
  search,
}: {
  step: TraceStep;
  search: string;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const isFound = (name: string): boolean => name.toLowerCase().includes(search.toLowerCase());
  const first =
    changes.length > 0 ? [] : values.filter(({ isNew }) => isNew).slice(0, FIRST_VALUES);
  const shown = search || isOpen ? values.filter(({ port }) => isFound(port)) : first;
  return (
    <>
      <table className="trace-values mono" aria-label={`Values at ${node}`}>
        <tbody>
          {changes
            .filter(({ column }) => isFound(column))
            .map(({ column, old, value }) => (
              <tr key={`changed ${column}`}>
                <th scope="row" title={column}>
                  {column}
                </th>
                <td className="changed">
                  <ChangeText old={old} value={value} />
                </td>
              </tr>
            ))}
          {shown.slice(0, MOST_VALUES).map(valueLine)}
        </tbody>
      </table>
      {!search && values.length > first.length && (
        <button
          type="button"
          className="trace-more"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? 'Fewer ports' : `All ${formatCount(values.length)} ports`}
        </button>
      )}
    </>
  );
}

interface StepProps {
  readonly step: TraceStep;
  readonly search: string;
  onShow?(node: string): void;
}

function Step({ step, search, onShow }: StepProps): ReactNode {
  const { node, kind, summary, fate, conditions } = step;
  const name = (
    <b className="clipped" title={NODE_KINDS[kind].label}>
      {node.replaceAll('#', ' › ')}
    </b>
  );
  return (
    <li aria-label={node}>
      <div className="trace-head">
        <Tile look={LOOKS[kind]} size={20} />
        {onShow ? (
          <button type="button" onClick={() => onShow(node)}>
            {name}
          </button>
        ) : (
          name
        )}
        <Fate fate={fate} />
      </div>
      <p>{summary}</p>
      {[...conditions.entries()].map(([at, { group, text, holds }]) => (
        <div key={at} className="trace-condition" data-holds={holds}>
          {holds ? (
            <IconCheck size={14} title="holds" />
          ) : (
            <IconX size={14} title="does not hold" />
          )}
          <span className="mono">
            {group && <b>{group}: </b>}
            {text}
          </span>
        </div>
      ))}
      <Values step={step} search={search} />
    </li>
  );
}

export interface TraceAnswer {
  readonly data?: Trace;
  readonly error: unknown;
  readonly isFetching: boolean;
}

/** The way of one row, node by node. */
export function TraceView({
  answer: { data, error, isFetching },
  onShow,
}: { answer: TraceAnswer } & Pick<StepProps, 'onShow'>): ReactNode {
  const [search, setSearch] = useState('');
  if (error) return <Placeholder icon={IconAlertCircle}>{describeError(error)}</Placeholder>;
  if (!data)
    return (
      <Placeholder>
        <Loader size="sm" component="span" role="img" aria-label="Following the row" />
      </Placeholder>
    );
  const isWide = data.steps.some(({ values }) => values.length > 2 * FIRST_VALUES);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section className="trace" aria-label="Way of the row" aria-busy={isFetching} tabIndex={0}>
      <p className="trace-verdict" role="status">
        {data.verdict}
      </p>
      <p className="hint trace-when">That is, in a run now, with the data as it is.</p>
      {data.notes.map((note) => (
        <Banner key={note} severity="note">
          {note}
        </Banner>
      ))}
      {isWide && (
        <div className="trace-search">
          <SearchInput label="Find a port" value={search} onChange={setSearch} />
        </div>
      )}
      <ol>
        {data.steps.map((step) => (
          <Step key={step.node} step={step} search={search} onShow={onShow} />
        ))}
      </ol>
    </section>
  );
}
