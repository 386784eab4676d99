import { Tooltip } from '@mantine/core';
import { type Diagnostic, isError } from '@rowloom/values';
import type { Icon } from '@tabler/icons-react';
import { Fragment, type ReactNode } from 'react';
import { SEVERITIES, toned } from '../shell/parts.tsx';

export interface Look {
  readonly icon: Icon;
  readonly colour: string;
}

export function Tile({ look, size }: { look: Look; size: number }): ReactNode {
  return (
    <span className="kind-tile" style={{ ...toned(look.colour), width: size, height: size }}>
      <look.icon size={Math.round(size * 0.64)} />
    </span>
  );
}

function ProblemMark({ problems }: { problems: readonly Diagnostic[] }): ReactNode {
  const { Icon: Sign, colour } = SEVERITIES[problems.some(isError) ? 'error' : 'warning'];
  const text = problems
    .slice(0, 4)
    .map(({ port, message }) => (port ? `${port}: ${message}` : message))
    .join('\n');
  return (
    <Tooltip label={text} openDelay={0} style={{ whiteSpace: 'pre-line' }}>
      <span className="card-problem" role="img" aria-label={text} style={{ color: colour }}>
        <Sign size={16} />
      </span>
    </Tooltip>
  );
}

/** A name that takes two lines breaks after an underscore. */
function breakable(name: string): ReactNode {
  return [...name.matchAll(/[^_]*_|.+/g)].map(({ 0: part, index }) => (
    <Fragment key={index}>
      {part}
      <wbr />
    </Fragment>
  ));
}

interface CardHeadProps {
  readonly look: Look;
  readonly kind: string;
  readonly name: string;
  readonly caption: string;
  /** Icons at the end of the caption. */
  readonly signs?: ReactNode;
  readonly problems: readonly Diagnostic[];
  /** Its handles. */
  readonly children: ReactNode;
}

export function CardHead(props: CardHeadProps): ReactNode {
  const { look, kind, name, caption, signs, problems, children } = props;
  return (
    <div className="card-head">
      <div className="card-caption">
        <Tile look={look} size={20} />
        {kind}
      </div>
      <div className="card-name clipped" title={name}>
        {breakable(name)}
      </div>
      <div className="card-caption">
        <span className="clipped" style={{ flex: 1 }}>
          {caption}
        </span>
        {signs}
      </div>
      {problems.length > 0 && <ProblemMark problems={problems} />}
      {children}
    </div>
  );
}
