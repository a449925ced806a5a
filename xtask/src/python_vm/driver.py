"""Runs each bytecode file on the Python VM. Prints its seconds and its echoes, in hexadecimal.

The arguments are the VM's checkout, `stock` or `aligned`, and the files.
"""

import logging
import sys
import time
from typing import Any

sys.path.insert(0, sys.argv[1])
from reborn_protocol.gs2.values import VarRef, array_index, gs2_eq, gs2_to_num, to_str, wrap_int32
from reborn_protocol.gs2.vm import NOT_HANDLED, GS2VM, GS2Host


class Host(GS2Host):
    def __init__(self) -> None:
        self.lines: list[str] = []

    def call_builtin(self, vm: GS2VM, name: str, args: list[Any], obj: Any = None) -> Any:
        if name != "echo":
            return NOT_HANDLED
        self.lines.append(to_str(args[0]))
        return 0.0


class Aligned(GS2VM):
    """The VM with its known differences taken out, so that any other shows."""

    def take(self, frame: Any, count: int) -> list[Any]:
        return [self.deref(frame.stack.pop(), frame) for _ in range(count)][::-1]

    def _op_foreach(self, frame: Any, instr: Any) -> Any:
        before = list(frame.stack)
        target = super()._op_foreach(frame, instr)
        frame.stack[:] = before
        return target

    def _op_obj_subarray(self, frame: Any, instr: Any) -> None:
        frame.stack[-3:] = frame.stack[-3:][::-1]
        super()._op_obj_subarray(frame, instr)

    def _op_obj_indices(self, frame: Any, instr: Any) -> None:
        items, wanted = self.take(frame, 2)
        frame.stack.append([float(at) for at, item in enumerate(items) if gs2_eq(item, wanted)])

    def _op_array_multidim(self, frame: Any, instr: Any) -> None:
        column = frame.stack.pop()
        self._op_array(frame, instr)
        frame.stack.append(column)
        self._op_array(frame, instr)

    def _op_inline_new(self, frame: Any, instr: Any) -> None:
        self._op_makevar(frame, instr)

    def _op_makevar(self, frame: Any, instr: Any) -> None:
        first, *members = to_str(*self.take(frame, 1)).split(".")
        frame.stack.append(self._current_this(frame) if first == "this" else VarRef(first))
        for member in members:
            frame.stack.append(member)
            self._op_member_access(frame, instr)

    def _op_conv_to_float(self, frame: Any, instr: Any) -> None:
        frame.stack.append(gs2_to_num(*self.take(frame, 1)))


def rounding_down(handler: Any) -> Any:
    def run(machine: Aligned, frame: Any, instr: Any) -> None:
        frame.stack += [float(wrap_int32(array_index(it))) for it in machine.take(frame, 2)]
        handler(machine, frame, instr)

    return run


for operator in ["bwo", "bwa", "bwx", "bw_leftshift", "bw_rightshift"]:
    setattr(Aligned, f"_op_{operator}", rounding_down(getattr(GS2VM, f"_op_{operator}")))

logging.disable()
GS2VM.max_ops = 20_000_000
for path in sys.argv[3:]:
    with open(path, "rb") as file:
        host = Host()
        machine = {"stock": GS2VM, "aligned": Aligned}[sys.argv[2]](file.read(), host=host)
    start = time.perf_counter()
    machine.run_toplevel()
    seconds = time.perf_counter() - start
    print(seconds, "\n".join(host.lines).encode("latin-1", "replace").hex())
