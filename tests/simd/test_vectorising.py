"""LLVM must keep lanes in vectors, with AVX2 and with NEON.

Without mask registers, it may move a comparison's result a lane at a time from one basic block to the next.
That is up to twenty times slower, and no result shows it. So these tests read the machine code. To mend a
kernel, carry ints or `flags_for` past the loop, and compare only where the result is used.
"""

import json
import os
import re
import textwrap
from functools import cache

import llvmlite.binding as llvm
import pytest
from llvmlite import ir
from support import python

from mastermind_fast.jit.numba_internals import FEATURES
from mastermind_fast.simd import lanes

LONG_RUN = 24  # moves
LONGEST_GAP = 24  # lines between two moves of a run

# A triple, a processor, and a move of one lane. Those to and from arrays are a plain loop's own, so no fault.
TARGETS = {
    "AVX2": ("x86_64-linux-gnu", "haswell", r"\tvp(ins|ext)r[bwd]\t(?!.*\(%(?!rsp))"),
    "NEON": ("aarch64-linux-gnu", "neoverse-n1", r"\t[us]?mov\t.*\.[bhs]\[\d+\]"),
}
REPORT = """
import gc, json, numba
entries = [one for one in gc.get_objects() if isinstance(one, numba.core.dispatcher.Dispatcher)]
entries = [one for one in entries if not one.targetoptions.get("no_cpython_wrapper")]
print(json.dumps([code for one in entries for code in one.inspect_llvm().values()]))
"""

needs_avx2 = pytest.mark.skipif("avx2" not in FEATURES, reason="the kernels are run as compiled for AVX2")


def compiled_for_avx2(program, folder):
    """The optimised LLVM of each entry that a program runs."""
    settings = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2", "NUMBA_CACHE_DIR": str(folder)}
    start = "import numpy as np, mastermind_fast as mm\n"
    start += "from mastermind_fast.runtime import switch\nswitch.ALLOWANCE = -1\n"
    return json.loads(python(start + textwrap.dedent(program) + REPORT, env=os.environ | settings))


@cache
def machine(target):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    triple, processor, _ = TARGETS[target]
    return llvm.Target.from_triple(triple).create_target_machine(processor, "+neon" * (target == "NEON"))


def assembly(code, target):
    """On ARM, a shuffle of x86 becomes a call. Its own shuffles have a test of their own."""
    module = llvm.parse_assembly(code.replace("llvm.x86.", "x86.") if target == "NEON" else code)
    module.triple, module.data_layout = machine(target).triple, str(machine(target).target_data)
    return machine(target).emit_assembly(module)


def long_runs(code, target):
    """The function and the number of moves of each."""
    runs, function, last = [], "", -LONGEST_GAP
    for number, line in enumerate(assembly(code, target).splitlines()):
        function = line.partition("B")[0] if line.startswith("_ZN") else function
        if re.match(TARGETS[target][2], line):
            runs.append((function, 1 + (runs.pop()[1] if number - last < LONGEST_GAP else 0)))
            last = number
    return [run for run in runs if run[1] >= LONG_RUN]


@needs_avx2
def test_a_comparison_that_goes_round_a_loop_is_found_and_the_parts_have_none(tmp_path):
    program = """
        from mastermind_fast.game import spec_of
        from mastermind_fast.jit.decorators import entry
        from mastermind_fast.simd import lanes as v, many_parts, tables

        @entry
        def faulty(count, scratch):
            first = v.load(scratch.values, 0)
            new = first != 0
            for row in range(1, count):
                new &= first != v.load(scratch.values, row)
            v.store(scratch.sizes, 0, new)

        @entry(compact=True)
        def sound(count, scratch):
            many_parts.sizes_by_pairs(count, count + 9, scratch)
            v.store(scratch.sizes, 0, many_parts.parts_by_pairs(count, 9, count // 2, scratch)[0])
            v.store(scratch.values, 0, v.where(v.mask_of(count * count), v.load(scratch.values, 1), 0))

        scratch = tables.new_scratch(spec_of(mm.Game(scoring="by-place")), 9, np.zeros(1, np.uint8))
        faulty(9, scratch), sound(9, scratch)
    """
    entries = compiled_for_avx2(program, tmp_path)
    found = {name for code in entries for target in TARGETS for name, _ in long_runs(code, target)}
    assert len(entries) == 2 and found == {"_ZN8__main__6faulty"}


def test_neon_looks_bytes_up_in_a_table():
    module, vectors = ir.Module(), [ir.VectorType(ir.IntType(8), size) for size in (16, lanes.LANES)]
    module.triple = TARGETS["NEON"][0]
    function = ir.Function(module, ir.FunctionType(vectors[1], vectors), "look_up")
    builder = ir.IRBuilder(function.append_basic_block())
    builder.ret(lanes._shuffle(builder, *function.args))
    assert assembly(str(module), "NEON").count("\ttbl\t") == 4 and not long_runs(str(module), "NEON")


JOBS = {
    "solve": "mm.solve(game), mm.rank_guesses(game, top=3), mm.rank_guesses(game)",
    "optimal": "mm.optimal(game, secrets=game.secrets[::199])",
}
GAMES = {
    "black-white": "mm.Game(5, 5)",
    **{name: f"mm.Game(5, 5, scoring={name!r})" for name in ("black", "total", "by-place")},
    "wide marks": "mm.Game(6, 4, scoring='by-place')",
}
PROGRAMS = {
    f"{job}, {name}{', weighted' * weighted}": f"game = {game}\n"
    + "game = game.with_weights(1 + game.secrets % 7)\n" * weighted
    + call
    for job, call in JOBS.items()
    for name, game in GAMES.items()
    for weighted in (False, True)
} | {
    "counting": """
        for game in mm.Game(5, 8), mm.Game(5, 8, scoring="by-place"), mm.Game(8, 12):
            guesses = np.random.default_rng(0).integers(len(game), size=(99, 3))
            game.count_candidates(guesses, game.score_many(guesses, guesses[::-1, :1]))
    """,
    "playing": """
        for game in mm.Game(), mm.Game(5, 8), mm.Game(7, 10):
            mm.evaluate(game, "sampled", 3)
    """,
    "static": "mm.static(mm.Game(3, 4))",
}


@needs_avx2
@pytest.mark.slow
@pytest.mark.parametrize("name", PROGRAMS)
def test_no_kernel_moves_lanes_one_at_a_time(name, tmp_path):
    entries = compiled_for_avx2(PROGRAMS[name], tmp_path)
    found = [(target, *run) for code in entries for target in TARGETS for run in long_runs(code, target)]
    assert entries and not found
