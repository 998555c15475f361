import cupy as cp

SIDE = 64
fill = cp.RawKernel('extern "C" __global__ void fill(float *out) {}', "fill")


def square(out):
    fill((1,), (SIDE, SIDE), (out,))  # FINDING: 4096 threads
    fill((1,), (SIDE // 2, SIDE // 2), (out,))


def guarded(out, limit):
    for threads in (512, 2048):
        if threads <= limit:
            fill((1,), (threads,), (out,))
