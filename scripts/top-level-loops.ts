// A loop makes V8 take its function for a busy one, and compile it to machine code. For the function that is a whole
// bundle this takes longer than running it, so the build moves loops out of the top level. A spread in an array is one.
import ts from 'typescript';

export function withoutTopLevelLoops(code: string): string {
  const file = ts.createSourceFile('chunk.js', code, ts.ScriptTarget.Latest);

  function rewriteChildren(node: ts.Node): string {
    let text = '';
    let at = node.pos;
    ts.forEachChild(node, (child) => {
      text += code.slice(at, child.pos) + rewrite(child);
      at = child.end;
    });
    return text + code.slice(at, node.end);
  }

  function rewrite(node: ts.Node): string {
    const text = code.slice(node.pos, node.end);
    if (ts.isFunctionLike(node) || ts.isClassLike(node)) return text;
    if (ts.isIterationStatement(node, false)) return `\n(() => {${text}\n})();`;
    if (!ts.isArrayLiteralExpression(node) || !node.elements.slice(1).some(ts.isSpreadElement)) {
      return rewriteChildren(node);
    }
    // A spread that begins an array is no loop.
    return ` [].concat(${node.elements.map((element) => `[${rewrite(element)}]`).join()})`;
  }

  return rewrite(file);
}
