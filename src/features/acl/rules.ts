import { sha256 } from '../../data/digest';
import { INT32_MAX, parseInt64 } from '../../data/integer';
import { cString } from '../../kernel/commands/arguments';
import { error } from '../../kernel/commands/errors';
import type { Server } from '../../kernel/server';
import { splitWords } from '../../protocol/inline';
import type { Bytes } from '../../protocol/reply';
import { HAS_DATABASE_RULES, HAS_SELECTORS } from './behaviours';
import { Permissions } from './permissions';
import { READ, READ_WRITE, Selector, WRITE } from './selector';
import { User, Users } from './users';

class RuleError extends Error {}

const SYNTAX = 'Syntax error';
const UNKNOWN_NAME = 'Unknown command or category name in ACL';

const hasSpaces = (text: Bytes): boolean => /[ \t-\r]/.test(text) || text.includes('\0');

export const selectorsOf = (user: User): readonly Selector[] =>
  user.permissions?.selectors ?? [Selector.unrestricted()];

/** The profile's own come first, since the others are known only once every module has loaded. */
export function findCategory({ profile, modules }: Server, name: Bytes): string | undefined {
  const category = name.toLowerCase();
  return profile.categories.includes(category) || modules.categories.includes(category) ? category : undefined;
}

function checkPattern(pattern: Bytes, isSuperfluous: boolean, kind: 'keys' | 'channels'): Bytes {
  if (isSuperfluous) {
    throw new RuleError(
      `Adding a pattern after the * pattern (or the 'all${kind}' flag) is not valid and does not have any effect. Try 'reset${kind}' to start with an empty list of ${kind === 'keys' ? 'patterns' : kind}`,
    );
  }
  if (hasSpaces(pattern)) throw new RuleError(SYNTAX);
  return pattern;
}

function addKeyPattern(selector: Selector, rule: Bytes): void {
  const match = /^(?:~|%(R|W|RW|WR)(?:~|$))/i.exec(rule);
  const pattern = checkPattern(rule.slice(match?.[0].length), selector.hasAllKeys, 'keys');
  if (!match) throw new RuleError(SYNTAX);
  const letters = match[1]?.toUpperCase();
  const access = letters === 'R' ? READ : letters === 'W' ? WRITE : READ_WRITE;
  selector.keyPatterns.set(pattern, (selector.keyPatterns.get(pattern) ?? 0) | access);
}

/** Checks what follows `+` or `-`: a category, a command, a subcommand, or with `+` a command and its first argument. */
function checkSubject(server: Server, subject: Bytes, allows: boolean): void {
  const { commands } = server;
  if (subject.startsWith('@') ? findCategory(server, subject.slice(1)) : commands.named(subject)) return;
  const bar = subject.lastIndexOf('|');
  const command = allows && bar >= 0 ? commands.named(subject.slice(0, bar)) : undefined;
  if (!command) throw new RuleError(UNKNOWN_NAME);
  if (command.parent) throw new RuleError('Allowing first-arg of a subcommand is not supported');
  if (bar === subject.length - 1 || hasSpaces(subject)) throw new RuleError(SYNTAX);
  if (command.subcommands) throw new RuleError(UNKNOWN_NAME);
}

function addCommandRule(server: Server, { commandRules }: Selector, subject: Bytes, allows: boolean): void {
  checkSubject(server, subject, allows);
  for (const earlier of commandRules.keys()) {
    if (earlier === subject || earlier.startsWith(`${subject}|`)) commandRules.delete(earlier);
  }
  commandRules.set(subject, allows);
}

function parseDatabases(list: Bytes): number[] {
  const ids = list.split(',').map((word) => {
    const id = parseInt64(word);
    if (id === undefined) throw new RuleError(SYNTAX);
    if (id < 0 || id > INT32_MAX) throw new RuleError('The provided database ID is out of range');
    return Number(id);
  });
  return [...new Set(ids)].sort((a, b) => a - b);
}

function applyToSelector(server: Server, selector: Selector, rule: Bytes): void {
  const word = rule.toLowerCase();
  if (word === 'allkeys' || word === '~*' || word === 'resetkeys') {
    selector.hasAllKeys = word !== 'resetkeys';
    selector.keyPatterns.clear();
  } else if (word === 'allchannels' || word === '&*' || word === 'resetchannels') {
    selector.hasAllChannels = word !== 'resetchannels';
    selector.channelPatterns.clear();
  } else if (['allcommands', '+@all', 'nocommands', '-@all'].includes(word)) {
    selector.hasAllCommands = word === 'allcommands' || word === '+@all';
    selector.commandRules.clear();
  } else if (HAS_DATABASE_RULES.in(server) && /^(alldbs$|resetdbs$|db=)/.test(word)) {
    selector.databases = word === 'alldbs' ? undefined : word === 'resetdbs' ? [] : parseDatabases(rule.slice(3));
  } else if (rule[0] === '~' || rule[0] === '%') {
    addKeyPattern(selector, rule);
  } else if (rule[0] === '&') {
    selector.channelPatterns.add(checkPattern(rule.slice(1), selector.hasAllChannels, 'channels'));
  } else if (rule[0] === '+' || rule[0] === '-') {
    addCommandRule(server, selector, word.slice(1), rule[0] === '+');
  } else {
    throw new RuleError(SYNTAX);
  }
}

function passwordHash(rule: Bytes): string {
  const text = rule.slice(1);
  if (rule[0] === '>' || rule[0] === '<') return sha256(text);
  if (/^[\da-f]{64}$/.test(text)) return text;
  throw new RuleError(
    'The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters',
  );
}

/** A copy of a user that rules are applied to, so that a bad rule changes nothing. */
class Draft {
  private user: User;
  private selectors: Selector[];

  constructor(
    private readonly server: Server,
    name: Bytes,
  ) {
    const present = server.get(Users).byName.get(name);
    this.user = Object.assign(new User(name), present);
    this.selectors = present ? selectorsOf(present).map((selector) => selector.clone()) : [this.newSelector()];
  }

  finish(): User {
    return Object.assign(this.user, { permissions: new Permissions(this.selectors) });
  }

  apply(rule: Bytes): void {
    const { user } = this;
    const word = rule.toLowerCase();
    if (!HAS_SELECTORS.in(this.server) && /^([%(]|clearselectors$)/.test(word)) throw new RuleError(SYNTAX);
    if (word === 'on' || word === 'off') {
      user.isEnabled = word === 'on';
    } else if (word === 'sanitize-payload' || word === 'skip-sanitize-payload') {
      user.sanitizesPayloads = word === 'sanitize-payload';
    } else if (word === 'nopass' || word === 'resetpass') {
      user.takesAnyPassword = word === 'nopass';
      user.passwords = [];
    } else if (word === 'clearselectors') {
      this.selectors.length = 1;
    } else if (word === 'reset') {
      this.user = Object.assign(new User(user.name), { sanitizesPayloads: true });
      this.selectors = [this.newSelector()];
    } else if (rule[0] === '>' || rule[0] === '#') {
      user.passwords = [...new Set([...user.passwords, passwordHash(rule)])];
      user.takesAnyPassword = false;
    } else if (rule[0] === '<' || rule[0] === '!') {
      this.removePassword(passwordHash(rule));
    } else if (rule[0] === '(' && rule.endsWith(')')) {
      this.addSelector(rule.slice(1, -1));
    } else if (rule !== '') {
      applyToSelector(this.server, this.selectors[0], rule);
    }
  }

  private newSelector(): Selector {
    return new Selector(this.server.config['acl-pubsub-default'] === 'allchannels');
  }

  private addSelector(text: Bytes): void {
    const selector = this.newSelector();
    const rules = splitWords(text);
    if (!rules) throw new RuleError(SYNTAX);
    for (const rule of rules) applyToSelector(this.server, selector, rule);
    this.selectors.push(selector);
  }

  private removePassword(hash: string): void {
    const { user } = this;
    if (!user.passwords.includes(hash)) {
      throw new RuleError('The password you are trying to remove from the user does not exist');
    }
    user.passwords = user.passwords.filter((other) => other !== hash);
  }
}

/** Joins the words of each selector that was sent as several arguments. */
function joinSelectors(words: Bytes[]): Bytes[] {
  const rules: Bytes[] = [];
  for (let start = 0; start < words.length;) {
    let end = start;
    if (words[start].startsWith('(')) while (end < words.length && !words[end].endsWith(')')) end++;
    if (end === words.length) {
      throw error(`Unmatched parenthesis in acl selector starting at '${cString(words[start])}'.`);
    }
    rules.push(words.slice(start, end + 1).join(' '));
    start = end + 1;
  }
  return rules;
}

/** What a user, new or not, would be after some rules. */
export function applyRules(server: Server, name: Bytes, words: Bytes[]): User {
  if (hasSpaces(name)) throw error("Usernames can't contain spaces or null characters");
  const draft = new Draft(server, name);
  for (const rule of HAS_SELECTORS.in(server) ? joinSelectors(words) : words) {
    try {
      draft.apply(rule);
    } catch (cause) {
      if (!(cause instanceof RuleError)) throw cause;
      throw error(`Error in ACL SETUSER modifier '${cString(rule)}': ${cause.message}`);
    }
  }
  return draft.finish();
}
