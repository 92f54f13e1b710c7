import fc from 'fast-check';
import { WORDS, type Vocabulary } from './words';

type Words = fc.Arbitrary<string[]>;

const TOKEN = /<\w+>|\.\.\.|#\(|[[\](){}|]|[^\s[\](){}|]+/g;

const inSequence = (parts: Words[]): Words => fc.tuple(...parts).map((lists) => lists.flat());
const repeated = (part: Words) => fc.array(part, { minLength: 1, maxLength: 4 });

function inAnyOrder(parts: Words[]): Words {
  return fc
    .tuple(...parts.map((part) => fc.tuple(fc.nat(9), part)))
    .map((ranked) => ranked.toSorted(([a], [b]) => a - b).flatMap(([, words]) => words));
}

function inAnyCase(word: string): fc.Arbitrary<string> {
  const lower = word.toLowerCase();
  return fc.constantFrom(word, word, lower, word[0] + lower.slice(1));
}

/**
 * Turns a command's syntax into a generator of calls. As in Redis's manual, `[a]` is optional, `(a | b)` is a choice and
 * `a...` repeats. Besides, `#(a)` repeats after a count, `{a b}` comes in any order, and `<name>` is in the vocabulary.
 */
export function callsOf(syntax: string, vocabulary: Vocabulary = WORDS): Words {
  const tokens = syntax.match(TOKEN)!;

  function readParts(): Words[] {
    const parts: Words[] = [];
    while (tokens.length > 0 && !'])}|'.includes(tokens[0])) {
      const token = tokens.shift()!;
      parts.push(token === '...' ? repeated(parts.pop()!).map((lists) => lists.flat()) : readPart(token));
    }
    return parts;
  }

  function readChoice(): Words {
    const choices = [inSequence(readParts())];
    while (tokens.shift() === '|') choices.push(inSequence(readParts()));
    return fc.oneof(...choices);
  }

  function readPart(token: string): Words {
    if (token === '(') return readChoice();
    if (token === '[') return fc.oneof(fc.constant<string[]>([]), readChoice());
    if (token === '#(') return repeated(readChoice()).map((lists) => [`${lists.length}`, ...lists.flat()]);
    if (token === '{') {
      const parts = readParts();
      tokens.shift();
      return inAnyOrder(parts);
    }
    const name = /^<(\w+)>$/.exec(token)?.[1];
    if (name && !vocabulary[name]) throw new Error(`No words are called ${token}, in ${syntax}`);
    const word = name ? vocabulary[name] : /^[A-Z]/.test(token) ? inAnyCase(token) : fc.constant(token);
    return word.map((text) => [text]);
  }

  return inSequence(readParts());
}
