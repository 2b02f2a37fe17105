// Additions to a config file, in its own style. What was there stays as it was, to the byte.

import type * as T from '@babel/types';
import MagicString from 'magic-string';
import { bare, keyOf, type Source } from './source.js';

type List = T.ArrayExpression | T.ObjectExpression;

export class Draft {
  readonly code: MagicString;
  private readonly newline: string;
  private readonly step: string;
  private readonly quote: string;
  private readonly semicolon: string;

  constructor(readonly source: Source) {
    const { text, program } = source;
    this.code = new MagicString(text);
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
    this.step = /^(\t| {2,})(?=[^\s*])/m.exec(text)?.[1] ?? '  ';
    this.quote = source.all('StringLiteral').map((one) => source.textOf(one))[0]?.[0] ?? "'";
    this.semicolon = program.body.some((one) => source.textOf(one).endsWith(';')) ? ';' : '';
  }

  /** Code that is written with tabs, single quotes and semicolons, as this file would have it. */
  styled(code: string, indent = ''): string {
    return code
      .replaceAll("'", this.quote)
      .replace(/;$/gm, this.semicolon)
      .replaceAll('\t', this.step)
      .replaceAll('\n', this.newline + indent);
  }

  /** `wanted`, or a name like it that the file does not use. */
  freeName(wanted: string): string {
    const used = new Set(this.source.all('Identifier').map(({ name }) => name));
    let name = wanted;
    for (let number = 2; used.has(name); number++) name = wanted + number;
    return name;
  }

  private indentAt(offset: number): string {
    const { text } = this.source;
    return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  /** After the imports that open the file. With none, above the first statement and the comments that belong to it. */
  addAtTop(imports: string[], block: string): void {
    const { text, program } = this.source;
    const isImport = (one: T.Statement): boolean =>
      one.type === 'ImportDeclaration' ||
      /^(const|let|var)\s[^=]+=\s*require\([^()]*\)[\w.]*;?$/.test(this.source.textOf(one));
    const first = program.body.findIndex((one) => !isImport(one));
    const last = program.body[first - 1] ?? program.directives.at(-1);
    const lines = imports.map((line) => `${line}\n`).join('');
    if (last) {
      const rest = /^[ \t]*(\/\/.*)?/.exec(text.slice(last.end as number))?.[0] ?? '';
      const end = (last.end as number) + rest.length;
      const gap = /^\r?\n\s*\n/.test(text.slice(end)) ? '' : '\n';
      this.code.appendLeft(end, this.styled(`\n${lines}\n${block}${gap}`));
    } else {
      // These comments count only at the top.
      const heading = /^\ufeff?(?:(?:#!|\/\/\/|\/\/\s*@ts-|\/\*\s*eslint).*\r?\n)*/.exec(text)?.[0] ?? '';
      this.code.appendLeft(heading.length, this.styled(`${lines && `${lines}\n`}${block}\n\n`));
    }
  }

  private append(list: List, item: string): void {
    const { text } = this.source;
    const last = (list.type === 'ArrayExpression' ? list.elements : list.properties).findLast((one) => !!one);
    const close = (list.end as number) - 1;
    const contentEnd = text.slice(0, close).trimEnd().length;
    const isOneLine = !text.slice(contentEnd, close).includes('\n');
    if (isOneLine && last) return void this.code.appendLeft(last.end as number, this.styled(`, ${item}`));
    if (isOneLine && list.type === 'ArrayExpression') return void this.code.appendLeft(close, this.styled(item));

    const hasComma = !last || !!list.extra?.trailingComma;
    if (!hasComma) this.code.appendLeft(last.end as number, ',');
    const outer = this.indentAt(list.start as number);
    const isOnOwnLine = last && last.loc?.start.line !== list.loc?.start.line;
    const indent = isOnOwnLine ? this.indentAt(last.start as number) : outer + this.step;
    const ending = isOneLine ? this.styled('\n', outer) : '';
    this.code.appendLeft(contentEnd, this.styled(`\n${item}${hasComma ? ',' : ''}`, indent) + ending);
  }

  /** Adds `item` to the list at `path`, which is made where it is missing. `canNest` is for a list that is flattened. */
  addToList(expression: T.Node, [key = '', ...rest]: string[], item: string, canNest: boolean): void {
    const { source } = this;
    const objects = source.objectsOf(expression, key);
    if (!objects) throw source.unsafe(expression, `the object that would hold \`${key}\` is not written out in it`);
    const change = source.all('AssignmentExpression').find(({ left }) => source.textOf(left).endsWith(`.${key}`));
    if (change) throw source.unsafe(change, `it assigns to \`${key}\``);

    for (const object of objects) {
      const member = object.properties.findLast((one) => source.maySet(one, key));
      if (!member) {
        const value = rest.reduceRight((inner, name) => `{ ${name}: ${inner} }`, `[${item}]`);
        this.append(object, `${key}: ${value}`);
        continue;
      }
      if (member.type !== 'ObjectProperty' || keyOf(member) !== key)
        throw source.unsafe(member, `\`${key}\` may come from another object`);
      const value = bare(member.value);
      if (rest.length) this.addToList(value, rest, item, canNest);
      else if (value.type === 'ArrayExpression') this.append(value, item);
      else if (!canNest) throw source.unsafe(member, `\`${key}\` is not written out as a list`);
      else {
        this.code.prependRight(member.value.start as number, member.shorthand ? `${key}: [` : '[');
        this.code.appendLeft(member.value.end as number, this.styled(`, ${item}]`));
      }
    }
  }
}
