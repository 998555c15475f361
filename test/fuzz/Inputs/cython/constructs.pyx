from libcpp.vector cimport vector
include "more.pxi"
DEF N = 0x10UL
ctypedef unsigned long word
cdef extern from "nvrtc.h" nogil:
    int nvrtcGetPTX(void*, char*)
cdef:
    char table[4][N], *cursor = NULL
    void (__stdcall *callback)(int)
    struct Pair:
        int a
    int twice(int x): return 2 * x
{{if 'x' in found}}
@cython.final
cdef public class Unit(Base) [object U, type T]:
    cdef readonly bytes _label
    property label:
        def __get__(self): return f"{<size_t>self._label:#x} {{"
{{endif}}
cdef inline (int, char*) fetch_{{name}}(Unit self not None, const char *p[], ...) \
        except? -1 nogil:
    cdef vector[char] *v = new vector[unsigned char](sizeof(char *))
    cdef char[64] a, b
    IF N:
        for i from 0 <= i < N by 2:
            a[i] = c'x' & <int?>(&v[0])[1] << 2
