import type { ReactNode } from 'react';
import { create } from 'zustand';

type Render = (close: () => void) => ReactNode;

const useDialog = create<{ render?: Render }>(() => ({}));

/** Shows a dialog, in place of any that is open. */
export function openDialog(render: Render): void {
  useDialog.setState({ render });
}

export function closeDialog(): void {
  useDialog.setState({ render: undefined });
}

export function DialogHost(): ReactNode {
  const render = useDialog((state) => state.render);
  return render?.(() =>
    useDialog.setState((shown) => (shown.render === render ? { render: undefined } : shown)),
  );
}
