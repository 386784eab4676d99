import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import '@xyflow/react/dist/style.css';
import './shell/shell.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { present } from '@rowloom/values';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api.ts';
import { App } from './shell/app.tsx';
import { CrashGuard } from './shell/crash-guard.tsx';
import { theme } from './shell/theme.ts';

createRoot(present(document.getElementById('root'))).render(
  <MantineProvider theme={theme} defaultColorScheme="auto">
    <QueryClientProvider client={queryClient}>
      <Notifications position="top-center" containerWidth={480} limit={3} />
      <CrashGuard>
        <App />
      </CrashGuard>
    </QueryClientProvider>
  </MantineProvider>,
);
