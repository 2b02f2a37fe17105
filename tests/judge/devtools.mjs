// What Chromium knows of a page that no script can: its accessibility tree, its listeners and its matched rules.

/** Every element's node, by the path that the witness has for it. */
function nodesByPath(node, path, found) {
  found.set(path, node);
  const childrenOf = ({ children = [] }) => children.filter(({ nodeType }) => nodeType === 1);
  childrenOf(node).forEach((child, index) => nodesByPath(child, `${path}/${index}`, found));
  const shadow = node.shadowRoots?.find(({ shadowRootType }) => shadowRootType === 'open');
  if (shadow) childrenOf(shadow).forEach((child, index) => nodesByPath(child, `${path}/#/${index}`, found));
  return found;
}

/** The matched rules of one element at a time. It reads the page's style sheets only once, and not its whole DOM. */
export async function watchStyles(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('DOM.enable');
  await session.send('CSS.enable');
  return {
    async matchedStyles(path) {
      await session.send('DOM.getDocument', { depth: 0 });
      const { result } = await session.send('Runtime.evaluate', { expression: `witness.atPath('${path}')` });
      if (!result.objectId) return { matchedCSSRules: [] };
      return session.send(
        'CSS.getMatchedStylesForNode',
        await session.send('DOM.requestNode', { objectId: result.objectId }),
      );
    },
  };
}

/** Runs `work` with the page as it is now. Elements are named by their paths. */
export async function withDevtools(page, work) {
  const session = await page.context().newCDPSession(page);
  try {
    const { root } = await session.send('DOM.getDocument', { depth: -1, pierce: true });
    const nodes = nodesByPath(
      root.children.find(({ localName }) => localName === 'html'),
      '',
      new Map(),
    );
    const paths = new Map([...nodes].map(([path, { backendNodeId }]) => [backendNodeId, path]));
    return await work({
      async accessibleNodes() {
        const { nodes: all } = await session.send('Accessibility.getFullAXTree');
        const entryOf = ({ backendDOMNodeId, role, name, properties = [] }) => [
          paths.get(backendDOMNodeId),
          {
            role: role.value,
            name: name?.value ?? '',
            states: Object.fromEntries(properties.map(({ name, value }) => [name, String(value.value)])),
          },
        ];
        return new Map(all.filter((node) => !node.ignored && paths.has(node.backendDOMNodeId)).map(entryOf));
      },
      /** The kinds of event that each element listens for. */
      async listeners() {
        const { object } = await session.send('DOM.resolveNode', { nodeId: root.nodeId });
        const { listeners } = await session.send('DOMDebugger.getEventListeners', {
          objectId: object.objectId,
          depth: -1,
          pierce: true,
        });
        const types = new Map();
        for (const { backendNodeId, type } of listeners.filter((one) => paths.has(one.backendNodeId)))
          types.set(paths.get(backendNodeId), [...(types.get(paths.get(backendNodeId)) ?? []), type]);
        return types;
      },
      async matchedStyles(path) {
        await session.send('CSS.enable');
        return session.send('CSS.getMatchedStylesForNode', { nodeId: nodes.get(path).nodeId });
      },
    });
  } finally {
    await session.detach();
  }
}
