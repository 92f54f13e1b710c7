import { formatFixed } from '../../../data/printf';
import type { Bytes } from '../../../protocol/reply';
import { formatDigits } from '../results/values';
import type { SearchIndex } from '../store/search-index';
import { RELATIONS } from '../store/shapes';
import { TagStore } from '../store/tags';
import { unescape } from '../text/words';
import { ALL_FIELDS, distanceColumnOf, Node, type Parsed, type VectorSearch } from './nodes';

const GROUPS = { and: 'INTERSECT ', phrase: 'EXACT ', or: 'UNION ', not: 'NOT', optional: 'OPTIONAL' };

const fixed = (value: number): string => formatFixed(value, 6);

function describeSearch(search: VectorSearch): Bytes {
  const { count, radius, parameter, field, options } = search;
  const column = distanceColumnOf(search);
  return [
    `${count === undefined ? `Vectors that are within ${formatDigits(radius, 6)} distance radius from` : `K=${count} nearest vectors to`} \`$${parameter}\` in vector index associated with field @${field}`,
    ...options.map(([name, value]) => `${name} = ${value}`),
    ...(column === undefined ? [] : [`yields distance as \`${column}\``]),
  ].join(', ');
}

function attributesOf({ weight, slop, isInOrder }: Node): string {
  if (weight === 1 && slop < 0 && !isInOrder) return '';
  const parts = [
    weight !== 1 && `$weight: ${formatDigits(weight, 6)};`,
    slop >= 0 && `$slop: ${slop};`,
    (isInOrder || slop >= 0) && `$inorder: ${!!isInOrder};`,
  ];
  return ` => { ${parts.filter(Boolean).join(' ')} }`;
}

/** Tags are shown as they are looked up, once a document has had the field. */
function tagsOf({ children }: Node, store: unknown): Node[] {
  if (!(store instanceof TagStore) || store.records === 0) return children;
  return children.map((tag) => {
    const { content, fields } = tag;
    return 'text' in content
      ? new Node({ ...content, text: store.normalize(unescape(content.text)) }).restrict(fields)
      : tag;
  });
}

/** The reply to FT.EXPLAIN. */
export function explain(root: Parsed, index: SearchIndex): Bytes {
  function scopeOf({ fields, content }: Node): Bytes {
    if (fields === 0n) return '@NULL:';
    if (fields === ALL_FIELDS || content.kind === 'range' || content.kind === 'circle') return '';
    const names = index.attributes.filter(({ bit }) => fields & bit).map(({ field }) => field.name);
    return `@${names.join('|')}:`;
  }

  function bodyOf(node: Node, indent: string): Bytes {
    const { content } = node;
    const block = (children = node.children): Bytes =>
      `{\n${children.map((child) => describe(child, `${indent}  `)).join('')}${indent}}`;
    switch (content.kind) {
      case 'word': {
        const weight = node.weight === 1 ? '' : ` => {$weight: ${formatDigits(node.weight, 6)};}`;
        return `${content.text || '""'}${content.isExpansion ? '(expanded)' : ''}${weight}`;
      }
      case 'affix': {
        const { isPrefix, isSuffix, text } = content;
        return `${isPrefix && isSuffix ? 'INFIX' : isPrefix ? 'PREFIX' : 'SUFFIX'}{${isSuffix ? '*' : ''}${unescape(text)}${isPrefix ? '*' : ''}}`;
      }
      case 'fuzzy':
        return `FUZZY{${content.text}}`;
      case 'pattern':
        return `WILDCARD{${unescape(content.text)}}`;
      case 'all':
        return '<WILDCARD>';
      case 'keys': {
        const ids = content.keys.flatMap((key) => index.byKey.get(key)?.id ?? []).sort((a, b) => a - b);
        return `IDS {${ids.map((id) => `${id},`).join('')}}`;
      }
      case 'missing':
        return `ISMISSING{${content.field}}`;
      case 'tag':
        return `TAG:@${content.field} ${block(tagsOf(node, index.attribute(content.field)?.store))}`;
      case 'range': {
        const { min, max, excludesMin, excludesMax } = content.range;
        return `NUMERIC {${fixed(min)} ${excludesMin ? '<' : '<='} @${content.field} ${excludesMax ? '<' : '<='} ${fixed(max)}}`;
      }
      case 'circle': {
        const { longitude, latitude, radius, unit } = content.circle;
        return `GEO ${content.field}:{${fixed(longitude)},${fixed(latitude)} --> ${fixed(radius)} ${unit}}`;
      }
      case 'shape':
        return `GEOSHAPE{${Object.keys(RELATIONS).indexOf(content.relation) + 1} ${content.text}}`;
      case 'vector':
        return `VECTOR ${node.children.length > 0 ? `${block()} => ` : ''}{${describeSearch(content)}}`;
      default:
        return GROUPS[content.kind] + block();
    }
  }

  function describe(node: Node, indent: string): Bytes {
    const attributes = node.content.kind === 'word' ? '' : attributesOf(node);
    return `${indent}${scopeOf(node)}${bodyOf(node, indent)}${attributes}\n`;
  }

  return root ? describe(root, '') : '<empty>\n';
}
