import { isTableNode } from '@rowloom/mapping';
import type { Diagnostic } from '@rowloom/values';
import { IconRefresh } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { SmallButton } from '../../shell/parts.tsx';
import { useAnalysed } from '../editor.ts';
import { AddColumnsButton } from './add-columns-button.tsx';
import { useRefreshTable } from './use-read-columns.ts';

/** Answers a problem that a changed table gives. A node within a mapplet is refreshed there. */
export function RefreshButton({ problem }: { problem: Diagnostic }): ReactNode {
  const { graph, analysis } = useAnalysed();
  const node = graph.nodes.filter(isTableNode).find(({ name }) => name === problem.node);
  const bound = analysis.nodes.get(problem.node ?? '')?.bound;
  const { mutate, isPending } = useMutation({ mutationFn: useRefreshTable() });
  if (!node) return null;
  return (
    <>
      {bound?.kind === 'target' && problem.code === 'unknown-column' && (
        <AddColumnsButton target={bound} />
      )}
      <SmallButton
        leftSection={<IconRefresh size={12} />}
        loading={isPending}
        onClick={() => mutate(node)}
      >
        Refresh columns
      </SmallButton>
    </>
  );
}
