/** Runs in each document, ahead of the app. It shares no code with the bridge, and asks the browser for all it says. */
export function installWitness() {
  // So that both tabs get the same sample data.
  let state = 1;
  Math.random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;

  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
  const lineageOf = (node) => (node ? [node, ...lineageOf(parentOf(node))] : []);
  const childrenOf = (node) =>
    node.shadowRoot?.childNodes ?? (node.assignedNodes?.().length ? node.assignedNodes() : node.childNodes);
  const nodesIn = (node) => [node, ...[...childrenOf(node)].flatMap(nodesIn)];
  const elements = () => nodesIn(document.documentElement).filter((node) => node instanceof Element);
  const boxed = (element) => lineageOf(element).find((one) => getComputedStyle(one).display !== 'contents');
  const isDrawn = (element) => boxed(element).checkVisibility() && getComputedStyle(element).visibility === 'visible';
  const isOpaque = (element) => lineageOf(element).every((one) => getComputedStyle(one).opacity !== '0');
  const textOf = (node) => node.data.replace(/\s+/g, ' ').trim();

  /** The same for an element and its twin in the other tab, and for its node in the DevTools protocol. */
  function pathOf(element) {
    const { parentNode: parent } = element;
    if (!parent) return 'gone';
    const place = [...parent.children].indexOf(element);
    return parent === document
      ? ''
      : parent instanceof ShadowRoot
        ? `${pathOf(parent.host)}/#/${place}`
        : `${pathOf(parent)}/${place}`;
  }
  const atPath = (path) =>
    path
      .split('/')
      .slice(1)
      .reduce((at, step) => (step === '#' ? at?.shadowRoot : at?.children[step]), document.documentElement);

  function elementAt(x, y, root = document) {
    const top = root.elementFromPoint(x, y);
    return (top?.shadowRoot && top.shadowRoot !== root && elementAt(x, y, top.shadowRoot)) || top;
  }
  function focused(root = document) {
    const { activeElement: active } = root;
    return active?.shadowRoot?.activeElement ? focused(active.shadowRoot) : active;
  }

  /** The part of a box that no ancestor clips. With `scrolling`, what a person could scroll to counts too. */
  function unclipped(element, { left, top, right, bottom }, scrolling) {
    let escapes;
    for (const one of lineageOf(element).slice(0, -2)) {
      const { overflow, position, clip, clipPath, transform, display } = getComputedStyle(one);
      if (escapes && transform === 'none' && (escapes === 'fixed' || position === 'static')) continue;
      escapes = /absolute|fixed/.exec(position)?.[0];
      const box = one.getBoundingClientRect();
      if (/^rect\((\dpx,? ?){4}\)/.test(clip) || /inset\((50|100)%/.test(clipPath)) return undefined;
      const clips = overflow !== 'visible' && !/^(inline|contents)$/.test(display);
      if (clips && !(scrolling && box.width > 1 && box.height > 1)) {
        [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
        [right, bottom] = [Math.min(right, box.right), Math.min(bottom, box.bottom)];
      }
      if (one.matches(':modal,:popover-open')) break;
    }
    return right - left > 1 && bottom - top > 1 ? { left, top, right, bottom } : undefined;
  }

  /** Whether some point of the element takes the pointer. Nothing for one that is not wholly in view. */
  function isHit(element) {
    const box = element.getBoundingClientRect();
    const part = unclipped(element, box);
    const isWhole =
      part && part.top === box.top && part.bottom === box.bottom && part.left === box.left && part.right === box.right;
    if (!isWhole || box.top < 0 || box.left < 0 || box.bottom > innerHeight || box.right > innerWidth) return undefined;
    const parts = [0.5, 0.15, 0.85];
    // A person scrolls it out from under a bar.
    const isBar = (one) =>
      /fixed|sticky/.test(getComputedStyle(one).position) && one.getBoundingClientRect().height < innerHeight / 2;
    const top = lineageOf(elementAt(box.left + box.width / 2, box.top + box.height / 2));
    if (top.some((one) => !lineageOf(element).includes(one) && isBar(one))) return undefined;
    const isHitIn = ({ left, top, width, height }) =>
      parts.some((across) =>
        parts.some((down) => {
          const hit = elementAt(left + width * across, top + height * down);
          return (
            lineageOf(hit).includes(element) || (hit === element.getRootNode().host && !!element.querySelector('slot'))
          );
        }),
      );
    return [element, ...element.children].some((one) => isHitIn(one.getBoundingClientRect()));
  }

  /** Each text, and whether it is `read` on top in the window, `unseen` however one scrolls, or neither. */
  function texts() {
    const isText = (node) => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data) && isDrawn(parentOf(node));
    return nodesIn(document.body)
      .filter((node) => isText(node) && !parentOf(node).closest('textarea,select,style,script,title,desc'))
      .map((node) => {
        const [holder, range] = [parentOf(node), new Range()];
        range.selectNode(node);
        const [box = new DOMRect()] = range.getClientRects();
        const part = isOpaque(holder) && unclipped(holder, box);
        const hit = part && elementAt((part.left + part.right) / 2, (part.top + part.bottom) / 2);
        const isIcon = /icon|symbols|awesome/i.test(getComputedStyle(holder).fontFamily.split(',')[0]);
        return {
          text: textOf(node),
          read: !!hit && !isIcon && (lineageOf(hit).includes(holder) || hit === node.parentElement),
          unseen:
            (!isOpaque(holder) || !unclipped(holder, box, true)) &&
            !lineageOf(holder).some((one) => one.getAnimations().length),
        };
      });
  }

  /** For each list or grid, the refs or else the words of its rows, from the top of the screen down. */
  function stacks() {
    const rows = elements().filter((one) => one.matches('tr,li,[role=row],[role=option]') && isHit(one));
    const wordsIn = (row) =>
      nodesIn(row)
        .filter((node) => node instanceof Text && isDrawn(parentOf(node)))
        .map(textOf)
        .filter(Boolean);
    return [...Map.groupBy(rows, parentOf).values()].map((group) =>
      group
        .map((row) => ({ top: row.getBoundingClientRect().top, words: wordsIn(row) }))
        .filter(({ top }, _index, all) => all.filter((other) => Math.abs(other.top - top) < 4).length === 1)
        .sort((a, b) => a.top - b.top)
        .map(({ words }) => words),
    );
  }

  /** What the page says and holds, to compare one tab with the other, or with itself. */
  function digest() {
    const facts = [`url ${location.href}`, `title ${document.title}`];
    for (const node of nodesIn(document.body)) {
      if (node instanceof Text && textOf(node) && isDrawn(parentOf(node))) facts.push(`text ${textOf(node)}`);
      if (!(node instanceof Element) || !isDrawn(node)) continue;
      const states = ['checked', 'selected', 'expanded', 'pressed', 'valuenow', 'sort']
        .filter((name) => node.hasAttribute(`aria-${name}`))
        .map((name) => `${name}=${node.getAttribute(`aria-${name}`)}`);
      if (node.matches('input,textarea,select')) states.push(JSON.stringify(node.value));
      if (node.checked === true) states.push('checked');
      if (node.matches(':popover-open,[open]')) states.push('open');
      if (states.length) facts.push(`${node.localName} ${states.join(' ')}`);
    }
    const active = focused() ?? document.body;
    const name = active === document.body ? '' : (active.ariaLabel ?? active.textContent.slice(0, 30));
    return { facts, focus: `${active.localName} ${active.role ?? ''} ${name}` };
  }

  /** Where a change of pixels says nothing: round the target and the focus, and in small parts that are hovered or animated. */
  function restlessBoxes(target) {
    const isSmall = (one) => one.getBoundingClientRect().height < 100 && one.getBoundingClientRect().width < 500;
    const framed = (element) => lineageOf(element).filter((one, index) => !index || (index < 7 && isSmall(one)));
    const isRestless = (one) => one.getAnimations().length || /hover|focus/i.test(one.getAttribute('class'));
    const animated = elements().filter((one) => isRestless(one) && one.getBoundingClientRect().height < 100);
    // Only real input leaves a pointer on the page.
    const hovered = [...document.querySelectorAll(':hover')].filter(isSmall);
    return [
      ...[focused(), target].filter((one) => one && one !== document.body).flatMap(framed),
      ...animated,
      ...hovered,
    ].map((one) => one.getBoundingClientRect().toJSON());
  }

  const scrollsAround = (element) => lineageOf(element).map((one) => [pathOf(one), one.scrollLeft, one.scrollTop]);
  /** What our tools did, so that the twin can be given the same for real. */
  let input = {};
  for (const type of ['pointermove', 'wheel', 'keydown']) {
    const note = (event) => {
      const [element] = event.composedPath();
      const isOurs = !event.isTrusted || Symbol.for('wu-mcp-bridge/browser') in window;
      if (!isOurs || !(element instanceof Element)) return;
      input.isReal = event.isTrusted;
      input.scrolls ??= scrollsAround(element);
      if (type === 'keydown') input.receiver ??= pathOf(element);
      else (input.points ??= []).push([event.clientX, event.clientY]);
    };
    addEventListener(type, note, { capture: true, passive: true });
  }

  const refs = new Map();
  window.witness = {
    refs,
    digest,
    texts,
    stacks,
    pathOf,
    atPath,
    restlessBoxes: (ref) => restlessBoxes(refs.get(ref)),
    scrolls: () =>
      String(
        elements()
          .map((one) => one.scrollTop + one.scrollLeft)
          .filter(Boolean),
      ),
    takeInput: () => [input, (input = {})][0],
    /** Where each ref's element is, with its ancestors and what it labels. */
    placesOf: (asked) =>
      asked.map((ref) => {
        const element = refs.get(ref);
        if (!element?.isConnected) return undefined;
        const isPlain = isOpaque(element) && !element.labels?.length && !element.matches('input,textarea');
        return {
          path: pathOf(element),
          lineage: lineageOf(element).map(pathOf),
          labelled: element.control && pathOf(element.control),
          isHit: isPlain ? isHit(element) : undefined,
          takesText: element.matches(':read-write') && !element.matches('[type=date],[type=time],[type=color]'),
          isNative:
            element.matches('select,[type=file],[type=color],[type=date],[type=time]') ||
            element.control?.type === 'file',
          leaves:
            !!element.closest('a[href]') &&
            (element.closest('a').origin !== location.origin || !!element.closest('[target]')),
        };
      }),
    /** The same for elements that Chromium names. */
    factsOf: (paths) =>
      paths.map(atPath).map((element) => {
        if (!element || !isDrawn(element)) return undefined;
        return {
          tag: element.cloneNode().outerHTML.slice(0, 120),
          lineage: lineageOf(element).map(pathOf),
          labelled: element.closest('label')?.control && pathOf(element.closest('label').control),
          isHit: isHit(element) && isOpaque(element),
          // A modal has hidden it, though it may lie on top. That is so for its own veil too.
          isShutOff:
            lineageOf(element).some((one) => one.ariaHidden === 'true') &&
            !!document.querySelector('body > [aria-hidden=true] *'),
        };
      }),
    /** Until the page has text, and has not changed for a second. */
    async untilAtRest() {
      for (let [last, same, looks] = ['', 0, 0]; same < 4 && looks < 480; looks++) {
        await new Promise((resolve) => setTimeout(resolve, 250));
        const { facts } = digest();
        same = facts.length > 2 && (String(facts) === last || looks > 80) ? same + 1 : 0;
        last = String(facts);
      }
    },
  };
}
