import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react()],
  // Monaco is one large chunk, which is fetched when the first editor opens.
  build: { chunkSizeWarningLimit: 4000 },
});
