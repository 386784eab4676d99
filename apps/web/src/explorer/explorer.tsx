import { type Folder, ITEM_KINDS, type ItemKind, parentOf, tidyFolders } from '@rowloom/mapping';
import { groupBy } from '@rowloom/values';
import { IconFolderPlus, IconPlus } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { memo, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { describeError, problemOf, trpc, UNREACHABLE } from '../api.ts';
import { useOverview } from '../shell/overview.ts';
import { IconButton, SectionTitle } from '../shell/parts.tsx';
import { OnlyFor } from '../team/rights.tsx';
import { dropPlace } from './drop-place.ts';
import { FileRow } from './file-row.tsx';
import { askForFolder, FolderRow } from './folder-row.tsx';
import { ITEM_LOOKS, matches } from './item-kinds.ts';

interface SectionProps {
  readonly kind: ItemKind;
  readonly folders: readonly Folder[];
  readonly search: string;
}

function Section({ kind, folders, search }: SectionProps): ReactNode {
  const [current] = useLocation();
  const { title, namesIn, create } = ITEM_LOOKS[kind];
  const homes = new Map(folders.flatMap(({ path, names }) => names.map((name) => [name, path])));
  const found = namesIn(useOverview()).filter((name) =>
    matches(`${homes.get(name) ?? ''}/${name}`, search),
  );
  const held = groupBy(found, (name) => (search ? '' : (homes.get(name) ?? '')));
  const contentsOf = (place: string): ReactNode => (
    <>
      {folders
        .filter(({ path }) => !search && parentOf(path) === place)
        .map(({ path }) => (
          <FolderRow key={path} kind={kind} path={path}>
            {contentsOf(path)}
          </FolderRow>
        ))}
      {held.get(place)?.map((name) => (
        <FileRow key={name} kind={kind} name={name} isCurrent={current === `/${kind}s/${name}`} />
      ))}
    </>
  );
  return (
    <>
      <div {...dropPlace(kind, '')}>
        <SectionTitle title={title}>
          <OnlyFor least="designer">
            <IconButton
              icon={IconFolderPlus}
              label={`Add a folder of ${kind}s`}
              onClick={() => askForFolder(kind)}
            />
            <IconButton icon={IconPlus} label={`New ${kind}`} onClick={create} />
          </OnlyFor>
        </SectionTitle>
      </div>
      {contentsOf('')}
      {search && found.length === 0 && <p className="hint sidebar-note">None matches.</p>}
    </>
  );
}

export const Explorer = memo(function Explorer({ search }: { search: string }): ReactNode {
  const { data, error } = useQuery(trpc.explorer.folders.queryOptions());
  return (
    <>
      {error && problemOf(error).code !== UNREACHABLE && (
        <p className="hint sidebar-note">{describeError(error)}</p>
      )}
      {ITEM_KINDS.map((kind) => (
        <Section key={kind} kind={kind} folders={tidyFolders(data?.[kind] ?? [])} search={search} />
      ))}
    </>
  );
});
