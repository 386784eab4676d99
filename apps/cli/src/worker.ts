import { serveJobs } from '@rowloom/runtime/worker';

serveJobs();
