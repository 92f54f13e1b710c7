import { literal, type Chooser } from './chooser';
import { ProgramWriter } from './programs';

const NUMBERS =
  '0 1 2 3 7 10 31 32 127 128 255 256 65535 65536 0.5 1.5 2.5 0.125 0.1 1e-5 123456.789 99999.95 2^31 2^32 1e15 2^53 1/3';
const JSON_PIECES = [
  ...'{}[],:"\\ -+.e0\n\0\xff',
  '\\u00e9',
  '\\ud83d\\ude00',
  '\\udc00',
  'null',
  'nan',
  'Inf',
  '0x1',
  '1e999',
];
const SYNTAX_PIECES = [
  ...'()[]{}=,;.:"\'\\\n\r#~-\x01\xe9',
  ...'[[ ]] [=[ --[[ -- ... 1e 0x \\300'.split(' '),
  ' end ',
  ' local ',
  ' function ',
  ' break ',
  ' return ',
  ' for ',
];

const number = (choose: Chooser) => choose.pick(['', '', '-']) + choose.word(NUMBERS).replace(/^0$/, '4');
const small = (choose: Chooser) => `${choose.below(14) - 5}`;
const text = (choose: Chooser) => choose.some(12, () => choose.pick([...'aaabbbc  12()A_.%-\n\0\xe9']));
const key = (choose: Chooser) =>
  choose.oneOf(
    () => `${1 + choose.below(12)}`,
    () => `${1 + choose.below(40)}`,
    () => number(choose),
    () => literal(choose.word('id name x y data opts delay attempts timestamp')),
    () => literal(text(choose).repeat(choose.pick([1, 1, 9]))),
  );

function data(choose: Chooser, depth = 3): string {
  const scalars = [() => number(choose), () => literal(text(choose)), () => choose.word('true false cjson.null 0 nil')];
  if (depth === 0) return choose.oneOf(...scalars);
  return choose.oneOf(
    ...scalars,
    () => `{${choose.some(depth * 6, () => data(choose, depth - 1), ',')}}`,
    () => `{${choose.some(6, () => `[${key(choose)}]=${data(choose, depth - 1)}`, ',')}}`,
  );
}

function json(choose: Chooser, depth = 3): string {
  const string = () => JSON.stringify(text(choose));
  const scalars = [string, () => choose.word('0 -1 1.5 1e3 12345678901234567890 true false null')];
  if (depth === 0) return choose.oneOf(...scalars);
  return choose.oneOf(
    ...scalars,
    () => `[${choose.some(5, () => json(choose, depth - 1), ', ')}]`,
    () => `{${choose.some(5, () => `${string()}:${json(choose, depth - 1)}`, ',')}}`,
  );
}

function pattern(choose: Chooser): string {
  const set = () => choose.word('a a b b c . . %a %d %s %w %W %p %u %z %. %% [ab] [^a] [a-c] [%d_] []] [a-] [^%s] 1');
  const item = (): string =>
    choose.oneOf(
      set,
      () => set() + choose.word('* + - ?'),
      () => set() + choose.word('* + - ?'),
      () => `(${choose.some(2, item)})`,
      () => choose.word('%b() %bab %f[%w] %f[%W] %1 %2 () $ ^ ( ) [ % %f %b *'),
    );
  return choose.pick(['', '', '^']) + choose.some(4, item) + choose.pick(['', '', '$']);
}

const structFormat = (choose: Chooser) =>
  choose.some(5, () => choose.word('< > ! !2 !4 b B h H i I i3 I2 l L i6 f d x c2 Bc0 s z'));
const bytes = (choose: Chooser) =>
  choose.some(24, () =>
    String.fromCharCode(choose.pick([choose.below(4), 0x80 + choose.below(40), 0xc0 + choose.below(32)])),
  );
const tries = (...calls: string[]) => calls.map((call) => `note(pcall(function() return ${call} end))`).join('\n');

const LIBRARY_FUNCTIONS =
  `assert error getmetatable ipairs next rawequal rawget rawset select setmetatable tonumber type unpack
  string.byte string.char string.find string.format string.gsub string.len string.lower string.match string.rep string.reverse
  string.sub string.upper table.concat table.foreach table.foreachi table.getn table.insert table.maxn table.remove table.sort
  math.abs math.ceil math.floor math.frexp math.max math.min math.modf bit.band bit.bnot bit.bswap bit.tohex cjson.encode
  cjson.decode cmsgpack.pack cmsgpack.unpack cmsgpack.unpack_one struct.size coroutine.create coroutine.status loadstring
  redis.sha1hex redis.status_reply redis.error_reply`.split(/\s+/);

/** Each writes the body of a Lua function, which may call `note`. */
export const GENERATORS: Record<string, (choose: Chooser) => string> = {
  programs: (choose) => new ProgramWriter(choose).program(),

  'damaged source': (choose) => {
    const source = choose.damage(new ProgramWriter(choose).program().slice(400), SYNTAX_PIECES);
    return `return loadstring(${literal(`do ${source.slice(source.indexOf('\n'))} end`)}, '=chunk')`;
  },

  'table layout': (choose) => {
    const edit = () =>
      choose.oneOf(
        () => `t[${key(choose)}] = 1`,
        () => `t[${key(choose)}] = 2`,
        () => `t[${key(choose)}] = nil`,
        () => `t[#t + 1] = 3`,
        () => `t[next(t) or 1] = nil`,
        () => `table.insert(t, ${1 + choose.below(6)}, 4)`,
        () => `table.remove(t, ${choose.below(6)})`,
        () => `note(#t, t)`,
      );
    const start = choose.pick([
      `{${choose.some(20, () => choose.pick(['1', '1', 'nil', `[${key(choose)}] = 1`]), ',')}}`,
      `{${choose.some(20, () => choose.word('1 nil'), ',')}}`,
      `cjson.decode('[${choose.some(9, () => '1', ',')}]')`,
      `redis.call('time')[3] or redis.call('mget', 'k'${choose.some(9, () => ", 'k'")})`,
      'KEYS',
      'ARGV',
    ]);
    return `local t = ${start} ${choose.some(60, edit, '\n')} return #t, t`;
  },

  patterns: (choose) => {
    const both = `${literal(text(choose))}, ${literal(pattern(choose))}`;
    const replacement = choose.word(`"<%0>" "%1" "%2%%" "x%" "" {a=1,b=false,c={}} note string.upper`);
    return `${tries(`string.find(${both}, ${small(choose)})`, `string.match(${both})`, `string.gsub(${both}, ${replacement}, ${choose.word('nil nil 2')})`)}
      for x, y in string.gmatch(${both}) do note(x, y) end`;
  },

  numbers: (choose) => {
    const directive = `%${choose.some(2, () => choose.pick([...'-+ #0']))}${choose.word('1 8 20 1')}${choose.pick(['', '.0', '.1', '.3', '.17', '.60'])}`;
    const value = `${number(choose)} ${choose.word('* / +')} ${choose.word(NUMBERS.slice(2))}`;
    const spelling = literal(choose.some(5, () => choose.pick([...'0119.ex-+ f', '0x'])));
    return `math.randomseed(${choose.below(1e9)}) ${tries(
      `string.format('${directive}${choose.word('e f g G E s')}', ${value})`,
      `string.format('${directive}${choose.word('d i')}', ${number(choose)})`,
      `string.format('${directive}${choose.word('x X o u')}', ${choose.word(NUMBERS)})`,
      `tostring(${value}), redis.call('echo', ${value}), math.frexp(${value})`,
      `tonumber(${spelling}), tonumber(${spelling}, ${choose.word('2 16 36')}), ${spelling} + 1`,
      `bit.${choose.word('band bor bxor lshift rshift arshift rol ror')}(${number(choose)}, ${number(choose)})`,
      `math.random(), math.random(1000), math.random(-5, 5), math.ldexp(${value}, ${small(choose)})`,
    )}`;
  },

  sorting: (choose) => `local t = {${choose.some(40, () => `${choose.below(100)}`, ',')}}
    note(pcall(table.sort, t, ${choose.pick(['nil', 'function(a, b) return a % 7 < b % 7 end', 'function(a, b) return a % 3 <= b % 3 end'])}))
    return t`,

  'library arguments': (choose) => {
    const argument = () =>
      choose.pick([small(choose), small(choose), ...`nil true 'abc' '2' '%s' {} {3,1,2} {'a',{}} type 1.5`.split(' ')]);
    return tries(
      ...Array.from({ length: 5 }, () => `${choose.pick(LIBRARY_FUNCTIONS)}(${choose.some(4, argument, ', ')})`),
    );
  },

  cjson: (choose) => {
    const valid = json(choose);
    return tries(
      `cjson.encode(${data(choose)})`,
      `cjson.decode(${literal(valid)})`,
      `cjson.decode(${literal(choose.damage(valid, JSON_PIECES))})`,
    );
  },

  cmsgpack: (choose) =>
    `local packed = cmsgpack.pack(${data(choose)}, ${data(choose)}) note(packed) ${tries(
      'cmsgpack.unpack(packed)',
      `cmsgpack.unpack_limit(packed, ${choose.below(3)}, ${choose.below(3)})`,
      `cmsgpack.unpack(packed:sub(1, ${choose.below(30)}))`,
      `cmsgpack.unpack(${literal(bytes(choose))})`,
    )}`,

  struct: (choose) => {
    const format = literal(structFormat(choose));
    const values = choose.some(6, () => `, ${number(choose)}`);
    return tries(
      `struct.pack(${format}${values})`,
      `struct.size(${format})`,
      `struct.unpack(${format}, ${literal(bytes(choose))}, ${choose.below(4)})`,
    );
  },
};

/** Makes a body into a script that returns, as text, what it noted and what it returned or raised. */
export const observed = (body: string) => `local notes = {}
  local function show(v, depth)
    if type(v) == 'number' then return v ~= v and 'nan' or v == 0 and '0' or string.format('%.17g', v) end
    if type(v) == 'string' then return '"' .. v:gsub('%-nan', 'nan') .. '"' end
    if type(v) ~= 'table' or depth > 4 then return type(v) == 'boolean' and tostring(v) or type(v) end
    local parts = {}
    for key, value in pairs(v) do
      if type(key) == 'table' or type(key) == 'function' then return 'a table whose order depends on addresses' end
      parts[#parts + 1] = show(key, 9) .. '=' .. show(value, depth + 1)
    end
    return '{' .. table.concat(parts, ',') .. '}'
  end
  local function note(...)
    local parts = {}
    for i = 1, select('#', ...) do parts[i] = show(select(i, ...), 0) end
    notes[#notes + 1] = table.concat(parts, ' ')
  end
  note(pcall(function() ${body}
  end))
  return notes`;
