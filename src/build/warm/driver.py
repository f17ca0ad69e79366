"""Keeps a Python program warm: imports its libraries once, and forks for each order.

src/run/server.rs has the protocol.
"""

import atexit
import builtins
import gc
import os
import sys
from types import ModuleType

MAX_ORDER = 4096
ONLY_SYNTAX_TREE = 1024


def import_libraries(node: object, folder: str, is_top: bool = True) -> None:
    """Imports what `node` does outside any condition, but no module of the program's own."""
    for statement in getattr(node, "body", []):
        kind, names = type(statement).__name__, []
        if kind == "Import":
            names = [alias.name for alias in statement.names]
        elif kind == "ImportFrom" and not statement.level:
            names = [statement.module]
        elif kind in ("FunctionDef", "Try"):
            import_libraries(statement, folder, is_top=False)
        # A submodule shows in its package, so it must not come from code that may never run.
        for name in (name for name in names if is_top or "." not in name):
            own = os.path.join(folder, name.split(".")[0])
            if not os.path.exists(own) and not os.path.exists(own + ".py"):
                try:
                    __import__(name)
                except ImportError:
                    continue


def serve(given: str) -> bytes:
    """Returns only in a child, with its order."""
    orders = os.open(given + "/orders", os.O_RDONLY)
    replies = os.open(given + "/replies", os.O_WRONLY)
    streams = [(given + "/stdin", os.O_RDONLY), (".stdout", os.O_WRONLY), (".stderr", os.O_WRONLY)]
    os.write(replies, b"0 0 0\n")
    while True:
        order = os.read(orders, MAX_ORDER)
        child = os.fork()
        if child == 0:
            break
        _, status, used = os.wait4(child, 0)
        micros = 1e6 * (used.ru_utime + used.ru_stime)
        os.write(replies, b"%d %d %d\n" % (status, micros, used.ru_maxrss))
    os.close(orders)
    os.close(replies)
    for number, (path, flags) in enumerate(streams):
        os.close(number)
        os.open(path, flags)
    return order


def flush() -> bool:
    """Returns whether all was written."""
    try:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__):
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except (OSError, ValueError, AttributeError):
        return False
    return True


def finish(program: ModuleType, code: object) -> None:
    """Does what shows of the interpreter's own exit, which takes longer than most runs."""
    if not isinstance(code, int) and code is not None:
        print(code, file=sys.stderr)
        code = 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    is_written = flush()
    # This closes the files that it has left open.
    vars(program).clear()
    os._exit((code or 0) & 255 if is_written and flush() else 120)


if __name__ == "__main__":
    path = sys.argv[1]
    with open(path, "rb") as file:
        source = file.read()
    given = os.environ.pop("HARDCASE_WARM")
    import_libraries(compile(source, path, "exec", ONLY_SYNTAX_TREE), os.path.dirname(path))
    compiled = compile(source, path, "exec", dont_inherit=True)
    driver, program = sys.modules["__main__"], ModuleType("__main__")
    vars(program).update(__file__=path, __builtins__=builtins, __annotations__={})
    sys.modules["__main__"], sys.path[0] = program, os.path.dirname(path)
    gc.collect()
    if sys.implementation.name == "cpython":
        gc.freeze()

    sys.argv[:] = [path, *map(os.fsdecode, serve(given).split(b"\0")[:-1])]
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    code: object = 0
    try:
        exec(compiled, vars(program))  # noqa: S102
    except SystemExit as ending:
        code = ending.code
    except BaseException as error:  # noqa: BLE001
        trace = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        code = 1
    finish(program, code)
