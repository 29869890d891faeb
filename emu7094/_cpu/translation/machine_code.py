"""Has LLVM make a region into machine code."""

import hashlib
from collections.abc import Mapping

from llvmlite import binding as llvm

from .. import host
from ..sampling import slot_of
from . import writer
from .frame import step_name
from .regions import Region
from .store import Translation


def _optimize(module: llvm.ModuleRef, machine: llvm.TargetMachine) -> None:
    """The steps are optimised already, so a few passes do nearly as well as LLVM's usual hundred."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_jump_threading_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.add_break_critical_edges_pass()
    passes.add_sinking_pass()  # so that what only a way out needs is worked out there
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))


def translate(region: Region, steps: Mapping[str, str], target: host.Target | None = None) -> Translation:
    source = writer.write(region)
    busiest = max(region.values(), key=lambda site: (not site.variable, site.runs))
    name = f"{busiest.place:o}-{busiest.word:o}-{hashlib.sha256(source.encode()).hexdigest()[:16]}"
    used = sorted(
        {step_name(each.instruction) for site in region.values() for each in (site, *site.executed)}
    )
    text = "\n".join(
        [steps[""], *(steps[step] for step in used), source.replace(f"@{writer.NAME}", f'@"{name}"')]
    )
    with host.LLVM:
        machine = host.target_machine(target, opt=1, reloc="pic", codemodel="small")
        with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
            module.triple, module.data_layout = machine.triple, str(machine.target_data)
            _optimize(module, machine)
            code = machine.emit_object(module)
    words = [(site.place, ~site.variable, site.word) for site in region.values()]
    slots = [slot_of(site.place, site.word, site.data_base) for site in region.values() if site.is_entry]
    return Translation(name, words, slots, code)
