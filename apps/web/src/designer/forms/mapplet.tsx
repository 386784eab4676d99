import { Anchor, Select } from '@mantine/core';
import { keyOfParameter, type NodeOf, prefixOf } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Section } from '../../fields/section.tsx';
import { ValueInputs } from '../../parameters/value-input.tsx';
import { pathOf, useOverview } from '../../shell/overview.ts';
import { useAnalysed, useEditor } from '../editor.ts';
import { DeclaredPorts } from '../inspector/port-lists.tsx';

export function MappletForm({ node }: { node: NodeOf<'mapplet'> }): ReactNode {
  const editor = useEditor();
  const { parameters } = useAnalysed().analysis;
  const { mapplets } = useOverview().scope;
  const declared = mapplets.find(({ name }) => name === node.mapplet)?.graph?.parameters ?? [];
  const known = declared.map(({ name }) => {
    const { value = null, origin } =
      parameters.get(keyOfParameter(prefixOf(node.name) + name)) ?? {};
    return { name, value, origin };
  });
  const open = node.mapplet && (
    <Anchor component={Link} href={pathOf('mapplet', node.mapplet)} fz={12}>
      Open
    </Anchor>
  );
  return (
    <>
      <Section title="Uses" actions={open}>
        <Select
          aria-label="Mapplet"
          searchable
          nothingFoundMessage="Create one on the left, or extract one from selected nodes."
          data={mapplets.map(({ name }) => name)}
          value={node.mapplet || null}
          onChange={(mapplet) => mapplet && editor.set(node, { mapplet, parameters: undefined })}
        />
      </Section>
      {(known.length > 0 || node.parameters) && (
        <Section title="Parameters">
          <ValueInputs
            known={known}
            values={node.parameters}
            onChange={(values, field) => editor.set(node, { parameters: values }, field)}
          />
          <span className="hint">
            One that has no value here takes that of the mapping or its task.
          </span>
        </Section>
      )}
    </>
  );
}

export function MappletInputForm({ node }: { node: NodeOf<'mappletInput'> }): ReactNode {
  return <DeclaredPorts node={node} title="Ports" />;
}

export function MappletOutputForm(): ReactNode {
  return <span className="hint">A mapping that uses this mapplet gets these ports from it.</span>;
}
