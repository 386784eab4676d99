import { Tooltip } from '@mantine/core';
import {
  type NodePreview,
  type PreviewRow,
  parseGroup,
  SOUGHT,
  type Sought,
} from '@rowloom/mapping';
import { countOf, formatCount, ROW_FLAGS } from '@rowloom/values';
import { type ReactNode, useMemo, useState } from 'react';
import { FlagChips, wordFor } from '../../rows/flag-chips.tsx';
import { FlagBadge } from '../../rows/flags.tsx';
import { GridTools } from '../../rows/grid-tools.tsx';
import { useArranged, useGridView } from '../../rows/grid-view.ts';
import { RowGrid, type ScrollPlace } from '../../rows/row-grid.tsx';
import { Placeholder, SmallButton } from '../../shell/parts.tsx';
import { ask, useInquiry } from '../../trace/inquiry.ts';
import { useEditor } from '../editor.ts';
import { useColumnInView } from './use-column-in-view.ts';

type Chip = Sought | 'unwritten';

function Outcome({ flags, error }: PreviewRow): ReactNode {
  if (error)
    return (
      <Tooltip label={error} openDelay={0}>
        <span>
          <FlagBadge flag="bad">bad row</FlagBadge>
        </span>
      </Tooltip>
    );
  if (flags.length === 0)
    return (
      <span className="absent" style={{ fontFamily: 'var(--mantine-font-family)' }}>
        not written
      </span>
    );
  return flags.map((flag) => <FlagBadge key={flag} flag={flag} />);
}

function hasMark({ flags, error }: PreviewRow, chip: Chip): boolean {
  if (chip === 'bad') return error !== undefined;
  return chip === 'unwritten' ? flags.length === 0 && !error : flags.includes(chip);
}

interface FlaggedRowsProps {
  readonly shown: NodePreview;
  /** The rows of each source that were asked for. */
  readonly sample: number;
  /** The sources have more. */
  readonly isSample: boolean;
  /** The rows are those with this mark among all. */
  readonly seek?: Sought;
  readonly place: ScrollPlace;
  /** Buttons. */
  readonly children: ReactNode;
}

export function FlaggedRows({
  shown,
  sample,
  isSample,
  seek,
  place,
  children,
}: FlaggedRowsProps): ReactNode {
  const editor = useEditor();
  const { node, columns, totals, flagsFrom } = shown;
  const view = useGridView(`${editor.kind} ${editor.name} ${node}`);
  useColumnInView(columns, view);
  const [chosen, setChosen] = useState<Chip>();
  const only = seek ?? (chosen && (totals[chosen] > 0 || isSample) ? chosen : undefined);
  const marked = useMemo(
    () => (only ? shown.rows.filter((row) => hasMark(row, only)) : shown.rows),
    [shown, only],
  );
  const rows = useArranged(columns, marked, view);
  const asked = useInquiry(({ inquiry }) =>
    inquiry?.mapping === editor.name ? inquiry.asked?.question : undefined,
  );

  const sought = (chip: Chip | undefined): Sought | undefined => SOUGHT.find((one) => one === chip);
  const choose = (chip: Chip | undefined): void => {
    setChosen(chip);
    if (seek) editor.view.setState({ seek: sought(chip) });
  };
  const chips: Chip[] = [
    ...ROW_FLAGS,
    ...(['bad', 'unwritten'] as const).filter((one) => totals[one] > 0 || one === seek),
  ];
  const most = shown.rows.reduce((count, { flags }) => Math.max(count, flags.length), 1);
  const lead = {
    title: flagsFrom === 'targets' ? 'At the target' : 'Flag here',
    width: 40 + most * 64,
    render: Outcome,
  };
  const group = parseGroup(node);
  const seekButton = isSample && sought(only) && (
    <SmallButton onClick={() => editor.view.setState({ seek: sought(only) })}>
      Seek them in the whole source
    </SmallButton>
  );
  return (
    <>
      <div className="strip wrapping">
        <b className="clipped" style={{ maxWidth: 180 }} title={node}>
          {node}
        </b>
        <FlagChips
          totals={chips.map((chip) => [chip, totals[chip]])}
          chosen={only}
          isOpen={(chip) => isSample && chip !== 'unwritten'}
          onChoose={choose}
        >
          <span className="hint" style={{ marginRight: 6 }}>
            {view.search && `${formatCount(rows.length)} of `}
            {countOf(shown.rows.length, 'row')}
          </span>
        </FlagChips>
        <div className="strip-end">
          <GridTools columns={columns} rows={rows} view={view} />
          {children}
        </div>
      </div>
      {only && marked.length === 0 ? (
        <Placeholder action={seekButton}>
          No row of {isSample ? 'the sample' : 'the source'} is marked {wordFor(only)}.
        </Placeholder>
      ) : (
        <RowGrid
          label={`Preview of ${node}`}
          columns={columns}
          rows={rows}
          whole={shown.rows}
          view={view}
          lead={lead}
          place={place}
          isPicked={({ ordinal }) =>
            asked?.ordinal === ordinal && asked.node === group.node && asked.group === group.group
          }
          onPick={({ ordinal }) =>
            ask(editor.name, { question: { ...group, ordinal, sample: seek ? undefined : sample } })
          }
        />
      )}
    </>
  );
}
