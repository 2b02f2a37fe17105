import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { GALLERIES, serveCopyOfGalleries, serveGalleries } from './galleries/serve.mjs';
import { judge } from './judge.mjs';
import { describeFinding, summaryOf } from './report.mjs';

const USAGE = `Usage: tests/judge/run [OPTIONS] [URL | GALLERY | GALLERY/SECTION]...

Walks each page with seeded random acts, and prints where Chromium disagrees with an answer.
With no page, it walks every gallery: ${Object.keys(GALLERIES).join(', ')}.

  --seed N         the first walk's seed (default 1)
  --walks N        walks of each page, with the seeds that follow (default 1)
  --acts N         acts in a walk (default 20)
  --lanes N        walks at once (default 4)
  --inspections N  in place of acts, judge N inspections in each walk, with edits between them
  --project DIR    with that, the folder of a URL's files. They are edited, and then put back
  --bridge DIR     another build of the bridge than bridge/dist
  --opened         drive a page that wu_open opened, with real input
  --no-shrink      do not cut a walk down to its shortest
  --verbose        print every act and its answer`;

function fail(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function readCommandLine() {
  const number = (usual) => ({ type: 'string', default: String(usual) });
  const flag = { type: 'boolean' };
  const counts = { seed: number(1), walks: number(1), acts: number(20), lanes: number(4) };
  const text = { type: 'string' };
  const options = {
    ...counts,
    inspections: text,
    project: text,
    bridge: text,
    opened: flag,
    'no-shrink': flag,
    verbose: flag,
    help: flag,
  };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    for (const name of [...Object.keys(counts), ...('inspections' in values ? ['inspections'] : [])]) {
      if (!/^[1-9]\d*$/.test(values[name])) throw new Error(`--${name} takes a whole number from 1 up`);
      values[name] = Number(values[name]);
    }
    return { ...values, pages: positionals.length ? positionals : Object.keys(GALLERIES) };
  } catch (error) {
    fail(error.message);
  }
}

const { pages, project, help, verbose, 'no-shrink': keepsWhole, ...settings } = readCommandLine();
if (help) {
  console.log(USAGE);
  process.exit(0);
}
const isUrl = (page) => /^https?:\/\//.test(page);
const sections = pages
  .filter((page) => !isUrl(page))
  .flatMap((page) => {
    const [gallery, section] = page.split('/');
    const known = GALLERIES[gallery]?.sections.filter((one) => !section || one === section) ?? [];
    if (!known.length) fail(`${JSON.stringify(page)} is neither a URL with http:// or https:// nor a gallery`);
    return known.map((one) => [gallery, one]);
  });
if (settings.inspections && pages.some(isUrl) && !existsSync(project ?? ''))
  fail("--inspections on a URL needs --project, with the folder of the app's files");
const serve = () => (settings.inspections ? serveCopyOfGalleries(sections.map(([name]) => name)) : serveGalleries());
const galleries = sections.length ? await serve() : undefined;
try {
  const outcome = await judge({
    ...settings,
    pages: [
      ...pages.filter(isUrl).map((url) => ({ name: url, url, project })),
      ...sections.map((section) => ({
        name: section.join('/'),
        url: galleries.urlOf(...section),
        project: galleries.project,
      })),
    ],
    shrinks: !keepsWhole,
    onFinding: (finding) => console.log(describeFinding(finding)),
    onAct: verbose ? (step, answer) => console.log(JSON.stringify(step), JSON.stringify(answer)) : undefined,
  });
  console.log(summaryOf(outcome));
  process.exitCode = outcome.findings.length || outcome.failures.length ? 1 : 0;
} finally {
  await galleries?.close();
}
