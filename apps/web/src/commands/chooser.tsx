import { createSpotlight, Spotlight } from '@mantine/spotlight';
import '@mantine/spotlight/styles.css';
import { IconSearch } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Keys } from './keys.tsx';

const MOST_SHOWN = 60;

export interface Choice {
  readonly label: string;
  readonly detail?: string;
  readonly sign?: ReactNode;
  readonly keys?: string;
  run(): void;
}

const [store, spotlight] = createSpotlight();
const useQuestion = create<{
  prompt: string;
  choices: readonly Choice[];
  query: string;
  opener?: Element | null;
}>(() => ({
  prompt: '',
  choices: [],
  query: '',
}));

/** Opens a list to search and choose from. */
export function choose(prompt: string, choices: readonly Choice[]): void {
  useQuestion.setState({ prompt, choices, query: '', opener: document.activeElement });
  spotlight.open();
}

/** Those with every word of the query, and first those whose label is nearest to it. */
function matching(choices: readonly Choice[], query: string): Choice[] {
  const wanted = query.trim().toLowerCase();
  const words = wanted.split(/\s+/);
  const nearness = ({ label }: Choice): number => {
    const text = label.toLowerCase();
    return (
      Number(text === wanted) + Number(text.startsWith(wanted)) + Number(text.includes(wanted))
    );
  };
  return choices
    .filter(({ label, detail = '' }) =>
      words.every((word) => `${label} ${detail}`.toLowerCase().includes(word)),
    )
    .sort((a, b) => nearness(b) - nearness(a));
}

/** Unless what was chosen has taken the focus meanwhile. */
function refocus(opener: Element | null | undefined): void {
  requestAnimationFrame(() => {
    if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
  });
}

export function ChooserHost(): ReactNode {
  const { prompt, choices, query, opener } = useQuestion();
  const found = matching(choices, query);
  const take = (choice: Choice | undefined): void => {
    spotlight.close();
    choice?.run();
  };
  return (
    <Spotlight.Root
      store={store}
      shortcut={null}
      query={query}
      onQueryChange={(text) => useQuestion.setState({ query: text })}
      closeOnActionTrigger={false}
      returnFocus={false}
      onSpotlightClose={() => refocus(opener)}
      scrollable
      maxHeight={380}
      transitionProps={{ duration: 0 }}
      overlayProps={{ backgroundOpacity: 0.2, blur: 0 }}
      attributes={{ content: { 'aria-label': prompt } }}
    >
      <Spotlight.Search
        size="md"
        aria-label={prompt}
        placeholder={prompt}
        leftSection={<IconSearch size={16} />}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || store.getState().selected >= 0) return;
          event.preventDefault();
          take(found[0]);
        }}
      />
      <Spotlight.ActionsList>
        {[...found.slice(0, MOST_SHOWN).entries()].map(([position, choice]) => (
          <Spotlight.Action
            key={position}
            className="choice"
            tabIndex={0}
            onClick={() => take(choice)}
          >
            <span className="choice-sign">{choice.sign}</span>
            <span className="choice-label clipped">{choice.label}</span>
            <span className="choice-detail clipped">{choice.detail}</span>
            <Keys keys={choice.keys} />
          </Spotlight.Action>
        ))}
        {found.length === 0 && (
          <Spotlight.Empty>Nothing matches. Try fewer letters.</Spotlight.Empty>
        )}
        {found.length > MOST_SHOWN && (
          <Spotlight.Empty>
            {found.length - MOST_SHOWN} more. Type to narrow the list.
          </Spotlight.Empty>
        )}
      </Spotlight.ActionsList>
    </Spotlight.Root>
  );
}
