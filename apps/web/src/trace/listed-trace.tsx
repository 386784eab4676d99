import { IconX } from '@tabler/icons-react';
import { skipToken, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { trpc } from '../api.ts';
import { closeDialog } from '../shell/dialogs.tsx';
import { pathOf } from '../shell/overview.ts';
import { IconButton, SmallButton } from '../shell/parts.tsx';
import { ask, type ListedRow } from './inquiry.ts';
import { type TraceAnswer, TraceView } from './trace-view.tsx';

export function useListedTrace(row: ListedRow | undefined): TraceAnswer {
  const options = {
    refetchOnWindowFocus: false,
    staleTime: 60_000,
    trpc: { abortOnUnmount: true },
  };
  return useQuery(trpc.runs.trace.queryOptions(row ?? skipToken, options));
}

interface WithTraceProps {
  readonly mapping: string | undefined;
  readonly row: ListedRow | undefined;
  /** The list. */
  readonly children: ReactNode;
  onClose(): void;
}

/** Shows the way of the picked row beside a list that is in a dialog. */
export function WithTrace({ mapping, row, children, onClose }: WithTraceProps): ReactNode {
  const answer = useListedTrace(row);
  const showCanvas = (name: string): void => {
    ask(name, row);
    closeDialog();
    if (location.pathname !== pathOf('mapping', name)) navigate(pathOf('mapping', name));
  };
  return (
    <div className="with-trace">
      {children}
      {row && (
        <aside aria-label="Why this row?">
          <div className="strip">
            <b style={{ flex: 1 }}>Why this row?</b>
            {mapping && (
              <SmallButton onClick={() => showCanvas(mapping)}>Show on the canvas</SmallButton>
            )}
            <IconButton icon={IconX} label="Stop following the row" onClick={onClose} />
          </div>
          <TraceView answer={answer} />
        </aside>
      )}
    </div>
  );
}
