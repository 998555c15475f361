# SOURCE: nvvm
# WAKE: debug rejected
from cuda.bindings import nvvm


def build(job):
    prog = nvvm.create_program()
    try:
        ir = job.source.encode()
        nvvm.add_module_to_program(prog, ir, len(ir), job.name)
        options = [job.virtual_arch]
        if job.debug:
            options.append("--opt=0")
        try:
            nvvm.compile_program(prog, len(options), options)
        except nvvm.nvvmError:
            return job.finish_nvvm(prog, compiled=False)
        return job.finish_nvvm(prog, compiled=True)
    finally:
        nvvm.destroy_program(prog)
