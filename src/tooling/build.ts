import fs from 'node:fs';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { writeLicences } from './licences';

const isDebug = process.argv.includes('--debug');
const COMMON = { bundle: true, metafile: true, minify: !isDebug, sourcemap: isDebug, logLevel: 'warning' } as const;
const NODE = {
  ...COMMON,
  outdir: 'dist',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['vscode'],
} satisfies BuildOptions;

/** These are nine tenths of a bundle, and merely parsing them would double the time of a check that needs neither. */
const LIBRARIES = { sqlite: 'sql.js/dist/sql-wasm-inline.js', yaml: 'js-yaml' };
const librariesApart: Plugin = {
  name: 'libraries-apart',
  setup(bundler) {
    for (const [name, library] of Object.entries(LIBRARIES))
      bundler.onResolve({ filter: new RegExp(`^${library}$`) }, () => ({ path: `./${name}.js`, external: true }));
  },
};

async function buildAll(): Promise<void> {
  fs.rmSync('dist', { recursive: true, force: true });
  const results = await Promise.all([
    build({
      ...NODE,
      entryPoints: {
        cli: 'src/cli/main.ts',
        extension: 'src/extension/main.ts',
        'engine-worker': 'src/extension/engine/worker.ts',
        'scan-worker': 'src/sources/scan-worker.ts',
      },
      plugins: [librariesApart],
      // A dynamic import would start Node's module loader, which costs more than the file that it loads.
      supported: { 'dynamic-import': false },
    }),
    // The helper holds all that it needs in one file, since an update can remove the others while it waits.
    build({ ...NODE, entryPoints: { helper: 'src/helper/main.ts', ...LIBRARIES } }),
    build({
      ...COMMON,
      entryPoints: ['webview/reader.ts', 'webview/reader.css'],
      outdir: 'dist/webview',
      target: 'es2022',
    }),
  ]);
  writeLicences(
    'dist/THIRD-PARTY-LICENSES.txt',
    results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  );
}

void buildAll();
