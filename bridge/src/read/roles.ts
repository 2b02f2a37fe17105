import { getRole } from 'dom-accessibility-api';
import { editContextOf, isField, isRichText } from './controls.js';
import { attributeOf, is } from './dom.js';

/** A `role` attribute is the page's text, and may hold anything. */
const ROLES = new Set(
  `alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
   comment complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic
   graphics-document graphics-object graphics-symbol grid gridcell group heading image img insertion link list listbox
   listitem log main mark marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note
   option paragraph presentation progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox
   separator slider spinbutton status strong subscript suggestion superscript switch tab table tablist tabpanel term
   textbox time timer toolbar tooltip tree treegrid treeitem`.split(/\s+/),
);
/** Roles that would add a line and tell a model nothing. */
const SILENT = /^(generic|none|presentation|rowgroup|document|legend|paragraph|term|definition|separator)$/;
const USUAL = new Map(Object.entries({ div: '', span: '', td: 'cell', tr: 'row', li: 'listitem', button: 'button' }));

/** The library would take any word in the attribute for a role. */
const withoutRole = (element: Element): Element =>
  new Proxy(element, {
    get(target, key): unknown {
      if (key === 'getAttribute') return (name: string) => (name === 'role' ? null : attributeOf(target, name));
      const value: unknown = Reflect.get(target, key);
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });

function accessibleRoleOf(element: Element): string | null | undefined {
  const written = attributeOf(element, 'role');
  const given = written
    ?.toLowerCase()
    .split(/\s+/)
    .find((word) => ROLES.has(word) || /^doc-[a-z]+$/.test(word));
  // What takes the focus keeps its own role.
  if (given && !(/^(none|presentation)$/.test(given) && element.matches('a[href],button,input,select,textarea')))
    return given;
  // Most of a large page, and the library is slow to say so.
  return USUAL.get(element.localName) ?? getRole(written === null ? element : withoutRole(element));
}

export function roleOf(element: Element): string | undefined {
  const role = accessibleRoleOf(element);
  if (role && !SILENT.test(role)) return role;
  if (is(element, 'input')) return isField(element) ? 'textbox' : 'button';
  if (editContextOf(element) || (element.hasAttribute('contenteditable') && isRichText(element))) return 'textbox';
  if (/^(iframe|canvas|video|audio)$/.test(element.localName)) return element.localName;
  return element.localName === 'svg' && element.matches('[aria-label],:has(> title)') ? 'img' : undefined;
}
