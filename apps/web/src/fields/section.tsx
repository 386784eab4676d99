import { type ReactNode, useState } from 'react';
import { SectionTitle } from '../shell/parts.tsx';

import './fields.css';

export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="inspector-section" aria-label={title}>
      <SectionTitle title={title}>{actions}</SectionTitle>
      {children}
    </section>
  );
}

interface FoldProps {
  readonly title: string;
  /** It starts open if something in it is set. */
  readonly isSet: boolean;
  readonly children: ReactNode;
}

/** A section that most users have no need of. */
export function Fold({ title, isSet, children }: FoldProps): ReactNode {
  const [isOpen, setOpen] = useState(isSet);
  return (
    <details className="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && (
        <section className="inspector-section" aria-label={title}>
          {children}
        </section>
      )}
    </details>
  );
}
