# SOURCE: nvvm
# WAKE: clean empty-log "libNVVM: \n"
from cuda.bindings import nvvm


def build(job):
    prog = nvvm.create_program()
    try:
        ir = job.source.encode()
        nvvm.add_module_to_program(prog, ir, len(ir), job.name)
        try:
            nvvm.compile_program(prog, 1, [job.virtual_arch])
            compiled = True
        except nvvm.nvvmError:
            compiled = False
        size = nvvm.get_program_log_size(prog)
        if size > 0:
            log = bytearray(size)
            nvvm.get_program_log(prog, log)
            print("libNVVM:", log[:-1].decode())
        return job.finish_nvvm(prog, compiled)
    finally:
        nvvm.destroy_program(prog)
