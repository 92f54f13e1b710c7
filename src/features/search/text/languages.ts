import { notSupported } from '../../../kernel/commands/errors';
import { fromText, toText } from '../../../protocol/bytes';
import type { Bytes } from '../../../protocol/reply';

/** A file names a language by its place here. */
// prettier-ignore
export const LANGUAGES = [
  'english', 'arabic', 'basque', 'catalan', 'chinese', 'danish', 'dutch', 'finnish', 'french', 'german', 'greek',
  'hindi', 'hungarian', 'italian', 'indonesian', 'irish', 'lithuanian', 'nepali', 'norwegian', 'portuguese', 'romanian',
  'russian', 'spanish', 'swedish', 'tamil', 'turkish', 'armenian', 'serbian', 'yiddish',
] as const;

export type Language = (typeof LANGUAGES)[number];

type Stemmer = (word: string) => string;

/** Snowball's stemmers, each loaded when it is first needed. */
const STEMMERS: Partial<Record<Language, () => Stemmer>> = {
  english: () => require('porter2').stem,
  danish: () => require('@orama/stemmers/danish').stemmer,
  dutch: () => require('@orama/stemmers/dutch').stemmer,
  finnish: () => require('@orama/stemmers/finnish').stemmer,
  french: () => require('@orama/stemmers/french').stemmer,
  german: () => require('@orama/stemmers/german').stemmer,
  hungarian: () => require('@orama/stemmers/hungarian').stemmer,
  irish: () => require('@orama/stemmers/irish').stemmer,
  italian: () => require('@orama/stemmers/italian').stemmer,
  norwegian: () => require('@orama/stemmers/norwegian').stemmer,
  portuguese: () => require('@orama/stemmers/portuguese').stemmer,
  romanian: () => require('@orama/stemmers/romanian').stemmer,
  russian: () => require('@orama/stemmers/russian').stemmer,
  spanish: () => require('@orama/stemmers/spanish').stemmer,
  swedish: () => require('@orama/stemmers/swedish').stemmer,
  turkish: () => require('@orama/stemmers/turkish').stemmer,
};

const loaded: Partial<Record<Language, Stemmer>> = {};

/** Undefined if Redis does not know the language. Throws for one that only Redis knows. */
export function languageNamed(name: Bytes): Language | undefined {
  const lowered = name.toLowerCase();
  const language = LANGUAGES.find((known) => known === lowered);
  if (language && !STEMMERS[language]) throw notSupported(`the language '${language}'`, 'it has no stemmer for it');
  return language;
}

export function stemOf(word: Bytes, language: Language): Bytes {
  const stem = (loaded[language] ??= STEMMERS[language]!());
  const text = toText(word);
  const stemmed = stem(text);
  return stemmed === text ? word : fromText(stemmed);
}
