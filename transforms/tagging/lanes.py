"""Eight float32 values as one, inside a kernel.

Numba vectorises only loops far longer than a tagset, so the decoder asks for vector instructions by name.
LLVM splits them up on a processor that has none so wide.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class Lanes(types.Type):
    pass


_LANES = Lanes("kohinga.Lanes")
register_model(Lanes)(lambda manager, numba_type: models.PrimitiveModel(manager, numba_type, _VECTOR))


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table_type = signature.args[0]
    table = context.make_array(table_type)(context, builder, arguments[0])
    first = cgutils.get_item_pointer(context, builder, table_type, table, arguments[1:3])
    return builder.bitcast(first, _VECTOR.as_pointer())


@intrinsic
def load(_: Any, table: Any, row: Any, column: Any) -> Any:
    """`table[row, column : column + LANES]`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments), align=4)

    return _LANES(table, types.intp, types.intp), emit


@intrinsic
def store(_: Any, table: Any, row: Any, column: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[3], _pointer(context, builder, signature, arguments), align=4)

    return types.none(table, types.intp, types.intp, _LANES), emit


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """The value in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _LANES(types.float32), emit


@intrinsic
def plus(_: Any, left: Any, right: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda context, builder, signature, pair: builder.fadd(*pair)


@intrinsic
def times(_: Any, left: Any, right: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda context, builder, signature, pair: builder.fmul(*pair)


@intrinsic
def larger(_: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *pair), *pair)

    return _LANES(_LANES, _LANES), emit
