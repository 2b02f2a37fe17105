// Where a function of the app is written. A page can tell only its text, which is looked for in the app's scripts.

import { lineAt } from './files.js';
import { describePlace } from './project.js';
import { appScriptUrls, type Script, type Scripts } from './scripts.js';

const MOST_SEARCHED = 80;

export async function lineOfOffset(scripts: Scripts, script: Script, offset: number): Promise<string | undefined> {
  const place = await script.originalAt(lineAt(script.code, offset), offset - script.code.lastIndexOf('\n', offset));
  return place && !place.isLibrary ? describePlace(scripts.page, place) : undefined;
}

/** Nothing where its script has the text twice. `hint` may be a part of the file's name. */
export async function lineOfCode(
  scripts: Scripts,
  code: string,
  hint: string,
  likely?: Script,
): Promise<string | undefined> {
  const urls = appScriptUrls()
    .reverse()
    .sort((one, other) => Number(other.includes(hint)) - Number(one.includes(hint)));
  for (const url of code ? [...(likely ? [likely.url] : []), ...urls].slice(0, MOST_SEARCHED) : []) {
    const script = await scripts.at(url);
    const offset = script?.code.indexOf(code) ?? -1;
    if (script && offset >= 0)
      return script.code.includes(code, offset + 1) ? undefined : lineOfOffset(scripts, script, offset);
  }
  return undefined;
}
