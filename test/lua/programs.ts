import type { Chooser } from './chooser';

/** Writes random Lua programs that always end, and that report all they do through `note`. */
export class ProgramWriter {
  private loopDepth = 0;

  constructor(private readonly choose: Chooser) {}

  program(): string {
    return `
      local a, b, s, t, u = 1, 2.5, 'x', {1, 2, 3, k = 'v'}, {}
      local events = {}
      for _, e in ipairs{'add', 'sub', 'mul', 'div', 'mod', 'pow', 'unm', 'concat', 'lt', 'le', 'eq', 'call', 'index', 'newindex'} do
        events['__' .. e] = function(...) note(e, select('#', ...)) return 7, 8 end
      end
      local m, n = setmetatable({}, events), setmetatable({}, events)
      local function f(...) note('f', ...) a = 3 return ... end
      local function g(x, y) return y, x end
      ${Array.from({ length: 6 }, () => this.guarded()).join('\n')}
      return a, b, s, t, u`;
  }

  private guarded(): string {
    const body = this.functionBody(3);
    return this.choose.oneOf(
      () => `note(pcall(function(...) ${body} end, 4, nil, 'z'))`,
      () => `note(xpcall(function(...) ${body} end, function(e) return {e} end))`,
      () => `do local co = coroutine.create(function(...) ${body} end)
        for i = 1, 4 do note(coroutine.resume(co, i, 'r')) note(coroutine.status(co)) end end`,
    );
  }

  private functionBody(depth: number): string {
    const { loopDepth } = this;
    this.loopDepth = 0;
    const body = this.block(depth);
    this.loopDepth = loopDepth;
    return body;
  }

  private block(depth: number): string {
    const { choose } = this;
    const last = choose.pick(['', '', '', `return ${this.list(depth)}`, this.loopDepth > 0 ? 'break' : '']);
    return `${choose.some(3, () => `${this.statement(depth - 1)};${choose.pick([' ', '\n'])}`)} ${last}`;
  }

  private loopBody(depth: number): string {
    this.loopDepth++;
    const body = this.block(depth);
    this.loopDepth--;
    return body;
  }

  private statement(depth: number): string {
    const { choose } = this;
    const value = () => this.expression(depth);
    const target = () => choose.word('a b s a b t[1] t[2] t[#t+1] t.k u.x u[a] u[s] m.x t[4]');
    const simple = [
      () => `note(${this.list(depth + 1)})`,
      () => `note(${this.expression(depth + 1)})`,
      () => `${target()} = ${value()}`,
      () => `${target()}, ${target()} = ${value()}, ${value()}`,
      () => `${target()}, ${target()}, ${target()} = ${value()}`,
      () => `local ${choose.word('a b s a,b b,s,a')} = ${value()}${choose.some(2, () => `, ${value()}`)}`,
    ];
    if (depth <= 0) return choose.oneOf(...simple);
    const counter = `c${depth}`;
    return choose.oneOf(
      ...simple,
      () =>
        `if ${value()} then ${this.block(depth)} elseif ${value()} then ${this.block(depth)} else ${this.block(depth)} end`,
      () =>
        `for ${choose.word('a b')} = ${choose.word('1,3 3,1,-1 1,2,0.5 "1",2 1,0 1,{} nil,1')} do ${this.loopBody(depth)} end`,
      () => `for a, b in ${choose.word('pairs ipairs')}{${this.list(depth)}} do ${this.loopBody(depth)} end`,
      () => `for s, a in ('k=1,j=2'):gmatch('(%a)=(%d)') do ${this.loopBody(depth)} end`,
      () =>
        `local ${counter} = 0 while ${counter} < 2 do ${counter} = ${counter} + 1 do ${this.loopBody(depth)} end end`,
      () =>
        `local ${counter} = 0 repeat ${counter} = ${counter} + 1 local z = ${counter} do ${this.loopBody(depth)} end until z > 1`,
      () =>
        `local h = {} for i = 1, 2 do local j = i h[i] = function() j = j + i return j end end note(h[1](), h[2](), h[1]())`,
      () => `local function h(b, ...) ${this.functionBody(depth)} end note(h(${this.list(depth)}))`,
      () => `if ${value()} then error(${choose.word('"e" 5 {1} nil')}, ${choose.below(4)}) end`,
    );
  }

  private list(depth: number): string {
    return this.choose.some(3, () => this.expression(depth - 1), ', ');
  }

  private expression(depth: number): string {
    const { choose } = this;
    const atom = () => choose.word('a b a b a b 1 2 3 7 0.5 1e3 "10" s "y" m n t t[1] t.k #t ... nil true false u.x');
    if (depth <= 0) return atom();
    const inner = () => this.expression(depth - 1);
    // Inside a call, since Redis may name a short-circuited value after its last operand and we name none.
    const logical = () => `f(${inner()} ${choose.word('and or')} ${inner()})`;
    return choose.oneOf(
      atom,
      logical,
      () => `${inner()} ${choose.word('+ - * + - * / % ..')} ${inner()}`,
      () => `(${inner()} ${choose.word('== ~= < <= > >= ..')} ${inner()})`,
      () => `(${inner()})`,
      () => `${choose.word('- not #')} ${inner()}`,
      () => `${choose.word('f g f g m select type coroutine.yield unpack')}(${this.list(depth)})`,
      () => `(${inner()})${choose.word('[1] .k [a] :len() :rep(2)')}`,
      () => `{${choose.some(4, () => choose.pick(['', '', 'k = ', 'j = ', '[2] = ', '[a] = ']) + inner(), ', ')}}`,
      () => `(function(a, ...) ${this.functionBody(depth - 1)} end)(${this.list(depth)})`,
    );
  }
}
