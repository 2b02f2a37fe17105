// `wu-mcp-server` where no native relay runs. It serves on the WebAssembly core.

import { storedVariables } from '../dev/project.js';
import { ConfigError, type Variables } from '../server/config.js';
import { constantsOf, Core } from '../server/core.js';
import { main } from '../server/main.js';

const LOGIN = ['WU_MCP_TOKEN', 'WU_MCP_TOKEN_FILE', 'WU_MCP_INSECURE'];
const BUILD =
  'Build one with Rust (https://rustup.rs), in a clone of wu-mcp: `bridge/pack` makes this package for the machine ' +
  'that it runs on, and `cargo install --locked --path runtime-std` puts the relay on the PATH.';
const USAGE = `Links an MCP client to a running web page. With no command, serves MCP on stdin and stdout.

Usage: wu-mcp-server [COMMAND]

Commands:
  init    Store a token and a port for this project, and print the MCP client's entry and the dev server's lines
  script  Serve the bridge to the pages of any dev server, through one script tag`;

/** The process's variables, over what `init` stored for the project, as a shared entry needs. */
function variables(): Variables {
  const own = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value?.trim()));
  if (LOGIN.some((name) => own[name])) return own;
  try {
    return { ...storedVariables(own.WU_MCP_PROJECT ?? '.'), ...own };
  } catch (error) {
    // In a folder with no project, the core says which variable is missing.
    if (own.WU_MCP_PROJECT) throw new ConfigError((error as Error).message);
    return own;
  }
}

/** `cause` is why no native relay is used. Gives the exit code, or nothing while it serves. */
export async function runPortable([command, ...rest]: string[], cause: string): Promise<number | undefined> {
  try {
    if (!command) return void (await main(variables()));
    if (command === 'init') return await (await import('./portable-init.js')).init(rest, cause);
    if (command === 'doctor' || command === 'call')
      throw new Error(`\`${command}\` needs the native relay, and ${cause}. ${BUILD}`);
    const { help, version } = constantsOf(new Core());
    if (command === '--help' || command === '-h') console.log(`${USAGE}\n\n${help}`);
    else if (command === '--version' || command === '-V') console.log(`wu-mcp-server ${version}`);
    else throw new ConfigError('that is no command. See `wu-mcp-server --help`.');
    return 0;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    console.error(`wu-mcp-server: ${error.message}`);
    return 2;
  }
}
