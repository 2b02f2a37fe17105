import { ours, theirs } from '../base/authorship.js';
import { messageOf, refuse } from '../base/util.js';
import { tool } from '../page/tool.js';
import { find } from '../read/find.js';

type Script = (element?: Element) => Promise<unknown>;

function compile(script: string): { run: Script; isExpression: boolean } {
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- running the agent's script is what this tool is for
  const make = (body: string): Script => (new Function(`return async (element) => {\n${body}\n}`) as () => Script)();
  try {
    try {
      return { run: make(`return (\n${script.trim().replace(/;+$/, '')}\n)`), isExpression: true };
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return { run: make(script), isExpression: false };
    }
  } catch (error) {
    if (error instanceof SyntaxError)
      throw new Error(`The script did not run. SyntaxError: ${error.message}`, { cause: error });
    throw refuse(
      "The script did not run: the page's Content-Security-Policy forbids that. Allow 'unsafe-eval' in development, or use wu_inspect or an action",
    );
  }
}

export const evaluate = tool({
  needs: 'runScripts',
  args: { script: 'name', selector: 'name?' },
  async run({ script, selector }, { signal }) {
    const element = selector ? find(selector) : undefined;
    const { run, isExpression } = compile(script);
    const cancelled = new Promise<never>((_resolve, reject) =>
      signal.addEventListener('abort', () => reject(new Error('Cancelled'))),
    );
    async function outcome(): Promise<unknown> {
      const value = await run(element);
      // Other tools take a function, and agents write one from habit.
      const isLiteral =
        isExpression && typeof value === 'function' && /^\s*(async\b|function\b|\(|[\w$]+\s*=>)/.test(script);
      return isLiteral ? (value as Script)(element) : value;
    }
    try {
      const result = await Promise.race([outcome(), cancelled]);
      const lacksReturn = result === undefined && !isExpression && !/\breturn\b/.test(script);
      return { result: theirs(result ?? null), note: lacksReturn ? ours('The script has no return') : undefined };
    } catch (error) {
      throw new Error(`The script threw ${error instanceof Error ? `${error.name}: ` : ''}${messageOf(error)}`, {
        cause: error,
      });
    }
  },
});
