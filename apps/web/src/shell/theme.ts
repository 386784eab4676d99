import { createTheme } from '@mantine/core';

const small = { defaultProps: { size: 'xs' } };
const picker = { defaultProps: { size: 'xs', comboboxProps: { keepMounted: false } } };

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  fontFamilyMonospace: "'JetBrains Mono Variable', ui-monospace, monospace",
  primaryColor: 'loom',
  primaryShade: 6,
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  colors: {
    loom: [
      '#eef0ff',
      '#dbdffb',
      '#b9c0f3',
      '#96a1ec',
      '#7886e5',
      '#6172de',
      '#4c5fd5',
      '#3f50bd',
      '#3545a3',
      '#2a3888',
    ],
    dark: [
      '#dde0e8',
      '#b9bdca',
      '#969bac',
      '#6b7082',
      '#383c49',
      '#2e313c',
      '#242731',
      '#1b1d25',
      '#15171d',
      '#101116',
    ],
  },
  components: {
    Autocomplete: picker,
    Button: small,
    Checkbox: small,
    Modal: {
      defaultProps: {
        centered: true,
        styles: { title: { fontWeight: 600 } },
        closeButtonProps: { 'aria-label': 'Close' },
      },
    },
    MultiSelect: picker,
    Notification: {
      defaultProps: {
        withBorder: true,
        styles: { title: { fontSize: 13 }, description: { fontSize: 12, color: 'var(--dimmed)' } },
        closeButtonProps: { 'aria-label': 'Dismiss' },
      },
    },
    NumberInput: small,
    PasswordInput: small,
    SegmentedControl: small,
    Select: { defaultProps: { ...picker.defaultProps, allowDeselect: false } },
    Switch: small,
    Textarea: small,
    TextInput: small,
    Tooltip: { defaultProps: { openDelay: 350, fz: 'xs', multiline: true, maw: 360 } },
  },
});
