import fs from 'node:fs';
import { buildSync } from 'esbuild';

fs.rmSync('dist', { recursive: true, force: true });

buildSync({
  entryPoints: {
    cli: 'src/cli/main.ts',
    extension: 'src/extension/main.ts',
    'engine-worker': 'src/extension/engine/worker.ts',
    helper: 'src/helper/main.ts',
    'scan-worker': 'src/sources/scan-worker.ts',
  },
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['vscode'],
  minify: !process.argv.includes('--debug'),
  sourcemap: process.argv.includes('--debug'),
  logLevel: 'warning',
});

buildSync({
  entryPoints: ['webview/reader.ts', 'webview/reader.css'],
  outdir: 'dist/webview',
  bundle: true,
  target: 'es2022',
  minify: true,
  logLevel: 'warning',
});
