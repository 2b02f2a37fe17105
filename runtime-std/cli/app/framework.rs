//! The frameworks that `init` knows, and the lines that each one's config needs.

/// In the order of the npm package's own list, from which it writes them.
const PERMISSIONS: [&str; 14] = [
    "readStore",
    "writeStore",
    "emitEvents",
    "readDOM",
    "modifyDOM",
    "readDiagnostics",
    "navigate",
    "network",
    "readComponents",
    "readBodies",
    "readServerLog",
    "watchPerson",
    "mockNetwork",
    "useStorage",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Framework {
    Next,
    Nuxt,
    Astro,
    SvelteKit,
    ReactRouter,
    Vite,
}

impl Framework {
    /// Vite is last, since the others bring it along, or have it for their tests.
    pub const ALL: [Self; 6] = [
        Self::Next,
        Self::Nuxt,
        Self::Astro,
        Self::SvelteKit,
        Self::ReactRouter,
        Self::Vite,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Next => "Next",
            Self::Nuxt => "Nuxt",
            Self::Astro => "Astro",
            Self::SvelteKit => "SvelteKit",
            Self::ReactRouter => "React Router",
            Self::Vite => "Vite",
        }
    }

    pub fn package(self) -> &'static str {
        match self {
            Self::SvelteKit => "@sveltejs/kit",
            Self::ReactRouter => "@react-router/dev",
            _ => self.config_kind(),
        }
    }

    pub fn is_plain_vite(self) -> bool {
        self == Self::Vite
    }

    /// The config's file is `KIND.config.ENDING`.
    pub fn config_kind(self) -> &'static str {
        match self {
            Self::Next => "next",
            Self::Nuxt => "nuxt",
            Self::Astro => "astro",
            Self::SvelteKit | Self::ReactRouter | Self::Vite => "vite",
        }
    }

    /// In the order in which the framework looks for them.
    pub fn config_endings(self) -> &'static [&'static str] {
        match self {
            Self::Next => &["js", "mjs", "ts", "mts"],
            Self::Nuxt => &["js", "ts", "mjs", "cjs", "mts", "cts"],
            Self::Astro => &["mjs", "js", "ts", "mts", "cjs", "cts"],
            _ => &["js", "mjs", "ts", "cjs", "mts", "cts"],
        }
    }

    /// What a new config starts from.
    pub fn empty_config(self) -> &'static str {
        match self {
            Self::Next => "const nextConfig = {}\n\nexport default nextConfig\n",
            Self::Nuxt => "export default defineNuxtConfig({})\n",
            _ => "export default {}\n",
        }
    }

    pub fn entry_point(self) -> &'static str {
        match self {
            Self::Next => "wu-mcp-bridge/next",
            Self::Nuxt => "wu-mcp-bridge/nuxt",
            _ => "wu-mcp-bridge/vite",
        }
    }

    /// What to add by hand, with the code indented.
    pub fn lines(self, is_common_js: bool, is_typescript: bool) -> String {
        let entry_point = self.entry_point();
        let options = "{ permissions: agentPermissions }";
        let import = match (self, is_common_js) {
            (Self::Next | Self::Nuxt, _) => String::new(),
            (_, true) => format!("    const {{ wuMcp }} = require('{entry_point}')\n"),
            (_, false) => format!("    import wuMcp from '{entry_point}'\n"),
        };
        let flags = PERMISSIONS.map(|flag| format!("{flag}: true"));
        let flags = flags
            .chunks(5)
            .map(|row| format!("      {},\n", row.join(", ")));
        let flags: String = flags.collect();
        let plugins = format!("plugins: [/* yours, */ wuMcp({options})]");
        let rest = match self {
            Self::Next => {
                let export = if is_common_js {
                    "module.exports ="
                } else {
                    "export default"
                };
                let args = match is_typescript {
                    true => "...args: unknown[]",
                    false => "/** @type {unknown[]} */ ...args",
                };
                format!(
                    "and, with your config as nextConfig, in place of its export:\n\n    \
                     {export} process.env.NODE_ENV === 'production'\n      \
                     ? nextConfig\n      \
                     : async ({args}) => {{\n          \
                     const {{ withWuMcp }} = await import('{entry_point}')\n          \
                     return withWuMcp(nextConfig, {options})(...args)\n        }}"
                )
            }
            Self::Nuxt => in_config(&format!(
                "$development: {{ modules: [['{entry_point}', {options}]] }}"
            )),
            Self::Astro => in_config(&format!("vite: {{ {plugins} }}")),
            _ => in_config(&plugins),
        };
        format!("{import}    const agentPermissions = {{\n{flags}    }}\n\n{rest}")
    }
}

fn in_config(line: &str) -> String {
    format!("and inside the config:\n\n    {line},")
}
