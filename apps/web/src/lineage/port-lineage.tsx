import {
  edgeId,
  formatEnd,
  type Link,
  PortLineage,
  parseEnd,
  type Reached,
} from '@rowloom/mapping';
import { groupBy } from '@rowloom/values';
import { IconArrowRight, IconFilter, IconX } from '@tabler/icons-react';
import { type ReactNode, useDeferredValue, useEffect, useMemo } from 'react';
import {
  type Editor,
  type Highlight,
  type Selection,
  useAnalysed,
  useEditor,
} from '../designer/editor.ts';
import { LongList } from '../designer/inspector/long-list.tsx';
import { Section } from '../fields/section.tsx';
import { IconButton } from '../shell/parts.tsx';
import './lineage.css';

type Port = NonNullable<Selection['port']>;

/** Lights a port's lineage, and leaves the form as it is. */
export function tracePort(editor: Editor, port: Port | undefined): void {
  editor.view.setState(({ selection }) => ({ selection: { ...selection, port } }));
}

/** The way of the value alone: what decides on rows bears on nearly every port. */
function highlightOf(
  port: Port,
  reached: readonly Reached[],
  lineage: PortLineage,
  links: readonly Link[],
): Highlight {
  const shown = reached.map(({ point, decides }) => ({
    ...point,
    node: lineage.ownerOf(point.node),
    decides,
  }));
  const values = [port, ...shown.filter(({ decides }) => !decides)];
  const ports = new Set(values.map(formatEnd));
  const lit = links.filter(({ from, to }) => ports.has(from) && ports.has(to));
  return {
    nodes: new Set(values.map(({ node }) => node)),
    edges: new Set(lit.map(({ from, to }) => edgeId(parseEnd(from), parseEnd(to)))),
    ports,
  };
}

/** What feeds the selected port and what it feeds, as lists and on the canvas. */
export function PortLineagePanel({ port }: { port: Port }): ReactNode {
  const editor = useEditor();
  const { graph: present, project } = useAnalysed();
  const graph = useDeferredValue(present);
  const lineage = useMemo(() => new PortLineage(graph, project), [graph, project]);
  const { upstream, downstream } = useMemo(
    () => ({
      upstream: lineage.follow(port, 'upstream'),
      downstream: lineage.follow(port, 'downstream'),
    }),
    [lineage, port],
  );
  useEffect(() => {
    editor.view.setState({
      lineage: highlightOf(port, [...upstream, ...downstream], lineage, graph.links),
    });
    return () => editor.view.setState({ lineage: undefined });
  }, [editor, port, upstream, downstream, lineage, graph]);

  const row = ({ point, decides }: Reached): ReactNode => {
    const node = lineage.ownerOf(point.node);
    const go = (): void =>
      editor.select({
        nodes: [node],
        port:
          node === point.node && point.side !== 'rows' ? { ...point, side: point.side } : undefined,
      });
    const Sign = decides ? IconFilter : IconArrowRight;
    return (
      <button key={formatEnd(point)} type="button" className="lineage-item mono" onClick={go}>
        <Sign size={12} />
        <span className="clipped">{formatEnd(point).replaceAll('#', ' › ')}</span>
        {decides && <span className="hint">rows only</span>}
      </button>
    );
  };
  const list = (title: string, reached: readonly Reached[]): ReactNode => {
    const ports = reached.filter(
      ({ point }) =>
        point.side !== 'rows' && (point.node !== port.node || point.port !== port.port),
    );
    const once = [...groupBy(ports, ({ point }) => `${point.node}.${point.port}`).values()].flatMap(
      (alike) => alike.slice(0, 1),
    );
    return (
      <section aria-label={title}>
        <span className="hint">
          {title}
          {once.length === 0 && ' no other port'}
        </span>
        <LongList items={once} render={row} />
      </section>
    );
  };
  return (
    <div className="port-lineage">
      <Section
        title={`Lineage of ${port.port}`}
        actions={
          <IconButton
            icon={IconX}
            label="Close the lineage"
            onClick={() => tracePort(editor, undefined)}
          />
        }
      >
        {list('Fed by', upstream)}
        {list('Feeds', downstream)}
      </Section>
    </div>
  );
}
