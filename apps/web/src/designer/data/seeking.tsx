import { Loader, Menu } from '@mantine/core';
import { type NodePreview, SOUGHT, type Sought } from '@rowloom/mapping';
import { countOf, formatCount } from '@rowloom/values';
import type { ReactNode } from 'react';
import { FlagBadge } from '../../rows/flags.tsx';
import { Banner, Placeholder, SmallButton } from '../../shell/parts.tsx';
import { useEditor } from '../editor.ts';

export function SeekMenu(): ReactNode {
  const { view } = useEditor();
  return (
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <SmallButton>Seek…</SmallButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>In the whole source, rows marked</Menu.Label>
        {SOUGHT.map((seek) => (
          <Menu.Item key={seek} onClick={() => view.setState({ seek })}>
            <FlagBadge flag={seek} />
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

/** @param found absent while the source is being read */
export function SeekBanner({ seek, found }: { seek: Sought; found?: NodePreview }): ReactNode {
  const { view } = useEditor();
  const back = (
    <SmallButton onClick={() => view.setState({ seek: undefined })}>
      {found ? 'Back to the sample' : 'Stop'}
    </SmallButton>
  );
  if (!found)
    return (
      <Placeholder action={back}>
        <Loader size={14} component="span" mr={8} /> Reading the whole source for rows marked {seek}
        .
      </Placeholder>
    );
  const { totals, rows } = found;
  return (
    <Banner severity="note" actions={back}>
      The whole source was read, and has {countOf(totals[seek], 'row')} marked {seek}.
      {rows.length < totals[seek] && ` These are the first ${formatCount(rows.length)}.`}
    </Banner>
  );
}
