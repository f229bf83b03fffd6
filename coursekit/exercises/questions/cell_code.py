"""A notebook's cell as plain Python, to be read or run with no kernel."""

import ast

from IPython.core.inputtransformer2 import TransformerManager


def python_of(cell: str) -> ast.Module:
    """A cell's code, less its magics. Raises SyntaxError.

    A shell command stays, as IPython writes it: `get_ipython().system("ls")`.
    """
    tree = ast.parse(TransformerManager().transform_cell(cell))
    match tree.body:
        # A cell magic, such as %%time, wraps code that is still wanted.
        case [
            ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), [*_, ast.Constant(str(body))]))
        ]:
            return python_of(body)
    _WithoutMagics().visit(tree)
    return tree


class _WithoutMagics(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node.func:
            case ast.Attribute(attr="run_line_magic"):
                return ast.copy_location(ast.Constant(None), node)
        return self.generic_visit(node)
