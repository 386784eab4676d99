import { useEffect } from 'react';
import { useEditor, useView } from '../editor.ts';

const CONTROL =
  'textarea:not([readonly]), .native-edit-context, input:not([type="hidden"], [type="search"])';
/** The editor of code is downloaded when it is first needed. */
const PATIENCE = 5000;

/** How the settings that are not code are labelled. */
const LABELS: Readonly<Record<string, RegExp>> = {
  table: /^(Table|File)$/,
  conditions: /^Conditions?$/,
  groupBy: /^Group by/,
  groups: /^(Groups|Input tables)/,
  keys: /^Sort/,
  by: /^(Rank )?by/i,
  joins: /^Join/,
  changedAt: /change/i,
  orderBy: /order of/,
  onMultiple: /several|multiple/i,
  returns: /return/i,
  fields: /^Repeated/,
  loadOrder: /order/i,
};

function placeOf(field: string | undefined, port: string | undefined): Element | undefined {
  const all = (selector: string): Element[] => [
    ...document.querySelectorAll(`.inspector-body :is(${selector})`),
  ];
  const [own] = field ? all(`[data-field="${CSS.escape(field)}"]`) : [];
  if (own && !own.matches('.port-table')) return own;
  const [row] = port ? all(`[data-port="${CSS.escape(port)}"]`) : [];
  if (row || own || !field) return row ?? own;
  const isNamed = (text: string): boolean =>
    LABELS[field]?.test(text) ?? text.toLowerCase().includes(field.toLowerCase());
  const labelled = all('section, label, summary').find((one) =>
    isNamed(one.ariaLabel ?? one.textContent ?? ''),
  );
  return labelled?.closest('section, details, .mantine-InputWrapper-root') ?? undefined;
}

/** Brings the selected setting or port into view, and focuses it unless it was chosen on the canvas. */
export function useLanding(): void {
  const editor = useEditor();
  const visit = useView((view) => view.selection.nodes);
  useEffect(() => {
    const { field, port } = editor.view.getState().selection;
    if (visit.length !== 1 || (!field && !port)) return;
    const isFromCanvas =
      !field && document.querySelector('.react-flow:hover, .react-flow:focus-within') !== null;
    const until = Date.now() + PATIENCE;
    const land = (): void => {
      const place = placeOf(field, port?.port);
      place?.scrollIntoView({ block: place.matches('.port-table') ? 'start' : 'center' });
      const control = place?.querySelector<HTMLElement>(CONTROL) ?? place?.querySelector('button');
      if (!isFromCanvas) control?.focus();
      if (place && !control && Date.now() < until) frame = requestAnimationFrame(land);
    };
    let frame = requestAnimationFrame(land);
    return () => cancelAnimationFrame(frame);
  }, [editor, visit]);
}
