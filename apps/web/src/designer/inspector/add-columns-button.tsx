import { columnName, findByName, type TargetNode, tableLabel } from '@rowloom/mapping';
import { IconPlus } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { client, notifyError, refreshAll } from '../../api.ts';
import { openDialog } from '../../shell/dialogs.tsx';
import { Confirm, SmallButton } from '../../shell/parts.tsx';

/** Offers to give a table the columns that only its target has. */
export function AddColumnsButton({ target }: { target: TargetNode }): ReactNode {
  const { connection, schema, table } = target;
  const address = { connection, schema, table };
  const { mutate, isPending } = useMutation({
    async mutationFn() {
      const shape = await client.catalogue.describe.query(address);
      const columns = target.columns.filter((one) => !findByName(shape.columns, columnName(one)));
      const add = (): Promise<void> =>
        client.catalogue.addColumns.mutate({ ...address, columns }).then(refreshAll, notifyError);
      openDialog((close) => (
        <Confirm
          title={`Change the table ${tableLabel(target)}?`}
          verb="Add the columns"
          onConfirm={add}
          onClose={close}
        >
          It gets {columns.map((one) => `${columnName(one)} ${one.type}`).join(', ')} in{' '}
          {connection} now. Its rows have NULL there. Undo does not take this back.
        </Confirm>
      ));
    },
  });
  return (
    <SmallButton leftSection={<IconPlus size={12} />} loading={isPending} onClick={() => mutate()}>
      Add to the table…
    </SmallButton>
  );
}
